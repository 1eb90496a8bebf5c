<!-- The plan's own narrators and judges: language models, a product's endpoint, and its logs. -->
<script lang="ts">
  import { query } from "../../api/query.svelte";
  import type { PlanChoices } from "../../api/types";
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import { Plus } from "../../components/icons";
  import Loaded from "../../components/Loaded.svelte";
  import Screen from "../../components/Screen.svelte";
  import Section from "../../components/Section.svelte";
  import TextField from "../../components/TextField.svelte";
  import type { Project } from "../../shell/project.svelte";
  import SaveBar from "../plan/SaveBar.svelte";
  import Caps from "./Caps.svelte";
  import { freeName, nameProblem } from "./cast";
  import FindOllama from "./FindOllama.svelte";
  import LanguageModel from "./LanguageModel.svelte";
  import ProductNarrator from "./ProductNarrator.svelte";

  let { project }: { project: Project } = $props();
  const choices = query("PlanChoices", () => ({}));
  const plan = $derived(project.draft);

  let naming = $state<{ title: string; name: string | null; add: (name: string) => void } | null>(null);
  const problem = $derived(naming && nameProblem(naming.name ?? "", plan));

  function ask(title: string, wanted: string, add: (name: string) => void): void {
    naming = { title, name: freeName(wanted, plan), add };
  }

  function addModel({ blank_llm }: PlanChoices, url = "", model = ""): void {
    ask("Add a language model", url ? "local" : "server", (name) => {
      plan.llm[name] = { ...structuredClone(blank_llm), url, model };
    });
  }

  function addProduct({ blank_narrator }: PlanChoices, source: "url" | "explanations"): void {
    ask(source === "url" ? "Add an endpoint" : "Add a log", "product", (name) => {
      plan.narrator[name] = { ...structuredClone(blank_narrator), [source]: "" };
    });
  }

  function add(): void {
    const name = naming?.name ?? "";
    naming?.add(name);
    plan.faithfulness?.narrators.push(name);
    if (name in plan.llm && !plan.faithfulness) plan.dialogue?.responders.push(name);
    naming = null;
  }
</script>

<Screen title="Narrators" layout="form">
  {#snippet footer()}<SaveBar {project} />{/snippet}

  <Loaded answer={choices} waiting="Reading the plan…">
    {#snippet children(choices)}
      <Section
        title="Language models"
        lead="Each can write explanations, judge them, or reply in a dialogue. Whyso sends data to no server but those that you add."
      >
        {#snippet actions()}
          <Button icon={Plus} onclick={() => addModel(choices)}>Add a server</Button>
        {/snippet}
        {#each Object.keys(plan.llm) as name (name)}<LanguageModel {project} {name} />{/each}
        <FindOllama onpick={(url, model) => addModel(choices, url, model)} />
      </Section>

      <Section title="Your product" lead="Audit the explanations that it gives, or those that it really showed.">
        {#snippet actions()}
          <Button icon={Plus} onclick={() => addProduct(choices, "url")}>Add an endpoint</Button>
          <Button icon={Plus} onclick={() => addProduct(choices, "explanations")}>Add a log</Button>
        {/snippet}
        {#each Object.keys(plan.narrator) as name (name)}
          <ProductNarrator {project} {name} />
        {:else}
          <p class="card padded muted">
            None yet. An endpoint is a URL that Whyso asks; a log is a table of user, item and text.
          </p>
        {/each}
      </Section>

      <Section title="Caps" lead="A run pauses before it would pass one of these, and can be resumed.">
        <div class="card padded"><Caps bind:limits={project.draft.limits} /></div>
      </Section>
    {/snippet}
  </Loaded>
</Screen>

{#if naming}
  <Dialog title={naming.title} action="Add" ready={!problem} onsubmit={add} onclose={() => (naming = null)}>
    <TextField label="Name" hint="Findings will call it this." {problem} bind:value={naming.name} />
  </Dialog>
{/if}

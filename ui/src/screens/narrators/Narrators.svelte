<!-- The plan's own narrators and judges: language models, a product's endpoint, and its logs. -->
<script lang="ts">
  import type { PlanChoices } from "../../api";
  import { checks } from "../../checks";
  import { Button, Section } from "../../components";
  import { Plus } from "../../components/icons";
  import type { Project } from "../../shell/project.svelte";
  import PlanEditor from "../plan/PlanEditor.svelte";
  import Caps from "./Caps.svelte";
  import FindOllama from "./FindOllama.svelte";
  import LanguageModel from "./LanguageModel.svelte";
  import NameDialog from "./NameDialog.svelte";
  import { definedIn } from "./narrators";
  import ProductNarrator from "./ProductNarrator.svelte";

  let { project }: { project: Project } = $props();
  const plan = $derived(project.draft);

  let naming: NameDialog;

  function ask(title: string, wanted: string, define: (name: string) => void): void {
    naming.ask(title, wanted, (name) => {
      define(name);
      for (const check of checks) check.onadd?.(plan, name);
    });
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
</script>

<PlanEditor {project} title="Writers">
  {#snippet children(choices)}
    <Section
      title="Language models"
      lead="A writer puts the causes of a recommendation into words. Each model here can write explanations, judge them, or reply in a conversation. Whyso sends data to no server but those that you add."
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
</PlanEditor>

<NameDialog taken={definedIn(plan)} bind:this={naming} />

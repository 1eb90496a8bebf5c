<script lang="ts">
  import { query } from "../../api";
  import { checks } from "../../checks";
  import { Loaded, WorkStatus } from "../../components";
  import { ArrowRight, FileText, FlaskConical, FolderOpen, MessageSquareQuote } from "../../components/icons";
  import { commands, sample } from "../../shell/commands.svelte";
  import Logo from "../../shell/Logo.svelte";
  import ThemeSwitch from "../../shell/ThemeSwitch.svelte";
  import { startWith } from "../start/draft.svelte";
  import Recent from "./Recent.svelte";

  const home = query("Home", () => ({}));
  const ways = [
    {
      command: "sample",
      icon: FlaskConical,
      title: "Open the sample",
      text: "Every check, on simulated people and with planted faults. Works offline.",
    },
    {
      command: "new",
      icon: FileText,
      title: "Start from my files",
      text: "Bring a recommender, classifier, text model or chat logs, or fetch public data.",
    },
    { command: "open", icon: FolderOpen, title: "Open a project", text: "Go on with an audit that is in a folder." },
  ] as const;
</script>

<svelte:head><title>Whyso</title></svelte:head>

<div class="stack gap-0 tall scroll">
  <main class="stack grow centered">
    <header>
      <Logo size={52} />
      <h1 class="spaced">Whyso</h1>
      <p class="muted">Test the explanations that an AI system gives.</p>
    </header>

    <div class="stack">
      {#each checks as check (check.name)}
        {#if check.subject?.lead}
          <button
            class="card padded lifted row gap-16 lead"
            aria-labelledby={check.name}
            aria-describedby="{check.name}-text"
            onclick={() => startWith(check)}
          >
            <span class="glyph row"><MessageSquareQuote size={17} aria-hidden="true" /></span>
            <span class="grow stack gap-2">
              <strong class="large" id={check.name}>{check.subject.lead.title}</strong>
              <span id="{check.name}-text" class="muted">{check.subject.lead.text}</span>
            </span>
            <ArrowRight size={16} aria-hidden="true" />
          </button>
        {/if}
      {/each}
      <div class="tiles">
        {#each ways as { command, icon: Glyph, title, text } (command)}
          <button
            class="card padded lifted stack gap-4"
            aria-labelledby={command}
            aria-describedby="{command}-text"
            onclick={() => commands[command]()}
          >
            <span class="glyph row muted"><Glyph size={17} aria-hidden="true" /></span>
            <strong class="large" id={command}>{title}</strong>
            <span id="{command}-text" class="muted">{text}</span>
          </button>
        {/each}
      </div>
      <WorkStatus work={sample} retry={commands.sample} />
    </div>

    <section class="stack" aria-labelledby="checks">
      <h2 id="checks" class="muted">Or start from a question</h2>
      <div class="tiles checks">
        {#each checks.filter(({ subject }) => !subject?.lead) as check (check.name)}
          <button class="card stack gap-4" onclick={() => startWith(check)}>
            <strong>{check.title}</strong>
            <span class="muted small">{check.question}</span>
          </button>
        {/each}
      </div>
    </section>

    <section class="stack" aria-labelledby="recent">
      <h2 id="recent" class="muted">Recent projects</h2>
      <Loaded answer={home} waiting="Looking for projects…" lines={2}>
        {#snippet children({ recent })}<Recent projects={recent} onchange={home.reload} />{/snippet}
      </Loaded>
    </section>
  </main>
  <footer class="row bar">
    <span class="grow muted small">{home.value ? `Version ${home.value.version}` : ""}</span>
    <ThemeSwitch />
  </footer>
</div>

<style>
  main {
    gap: 32px;
    max-width: 780px;
    padding: 9vh 24px 24px;
  }

  h1 {
    font-size: 26px;
    letter-spacing: -0.025em;
  }

  header p {
    font-size: 15px;
  }

  h2 {
    font-size: 13px;
    font-weight: 500;
    letter-spacing: 0;
  }

  .checks {
    --tile: 130px;
    gap: 8px;
  }

  .checks button {
    padding: 10px 12px;
  }

  .glyph {
    align-self: start;
    margin-bottom: 12px;
    padding: 8px;
    border-radius: 8px;
    background: var(--hover);
  }

  .lead .glyph {
    align-self: center;
    margin: 0;
    background: var(--accent);
    color: var(--on-accent);
  }
</style>

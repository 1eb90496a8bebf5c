<script lang="ts">
  import { query } from "../../api/query.svelte";
  import { checks } from "../../checks";
  import Failure from "../../components/Failure.svelte";
  import { FileText, FlaskConical, FolderOpen } from "../../components/icons";
  import Loaded from "../../components/Loaded.svelte";
  import Progress from "../../components/Progress.svelte";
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
      text: "All five checks, on simulated people and with planted faults. Works offline.",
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

<div class="welcome scroll">
  <main>
    <header>
      <Logo size={52} />
      <h1>Whyso</h1>
      <p class="muted">Test the explanations that an AI system gives.</p>
    </header>

    <div class="stack">
      <div class="ways">
        {#each ways as { command, icon: Glyph, title, text } (command)}
          <button
            class={["card", command]}
            aria-labelledby={command}
            aria-describedby="{command}-text"
            onclick={() => commands[command]()}
          >
            <span class="glyph"><Glyph size={17} aria-hidden="true" /></span>
            <strong id={command}>{title}</strong>
            <span id="{command}-text" class="muted">{text}</span>
          </button>
        {/each}
      </div>
      {#if sample.running}
        <div class="card padded"><Progress work={sample} /></div>
      {:else if sample.error}
        <Failure error={sample.error} retry={commands.sample} dismiss={() => sample.clear()} />
      {/if}
    </div>

    <section class="stack" aria-labelledby="checks">
      <h2 id="checks" class="muted">Or start from a question</h2>
      <div class="checks">
        {#each checks as check (check.name)}
          <button class="card" onclick={() => startWith(check)}>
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
  <footer class="row">
    <span class="grow muted small">{home.value ? `Version ${home.value.version}` : ""}</span>
    <ThemeSwitch />
  </footer>
</div>

<style>
  .welcome {
    display: flex;
    flex-direction: column;
    height: 100%;
  }

  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 32px;
    width: 100%;
    max-width: 780px;
    margin: 0 auto;
    padding: 9vh 24px 24px;
  }

  h1 {
    margin-top: 8px;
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

  .ways {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(200px, 1fr));
    gap: 12px;
  }

  button {
    display: flex;
    flex-direction: column;
    align-items: flex-start;
    gap: 3px;
    padding: 16px;
    box-shadow: var(--shadow-small);
    transition: border-color 0.1s;
  }

  button:hover {
    border-color: var(--chart-accent);
  }

  strong {
    font-size: 14px;
  }

  .checks {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(130px, 1fr));
    gap: 8px;
  }

  .checks button {
    padding: 10px 12px;
    box-shadow: none;
  }

  .checks strong {
    font-size: inherit;
  }

  .glyph {
    display: flex;
    margin-bottom: 12px;
    padding: 8px;
    border-radius: 8px;
    background: var(--hover);
    color: var(--muted);
  }

  .sample .glyph {
    background: var(--accent);
    color: var(--on-accent);
  }

  footer {
    padding: 10px 12px 10px 20px;
  }
</style>

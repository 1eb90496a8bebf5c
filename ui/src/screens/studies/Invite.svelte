<!-- A study's progress, and how raters reach it. -->
<script lang="ts">
  import type { StudyChange, StudyState } from "../../api";
  import { Button, Disclosure, Section, TextField } from "../../components";
  import type { Project } from "../../shell/project.svelte";
  import Quota from "./Quota.svelte";

  interface Props {
    project: Project;
    study: StudyState;
    onchange: (change: StudyChange) => void;
  }

  let { project, study, onchange }: Props = $props();
  const PROLIFIC = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}";
  /** In single quotes, a POSIX shell and PowerShell both take a path as it is. */
  const folder = $derived(
    /^[\w/.:-]+$/.test(project.path) ? project.path : `'${project.path.replaceAll("'", `'"'"'`)}'`,
  );
  // A new reply arrives every few seconds, and must not undo what is being typed.
  const code = $derived(study.code);
</script>

<Section title="Progress">
  {#snippet actions()}
    <Button onclick={() => onchange({ kind: "open", open: !study.open })}>
      {study.open ? "Close to new raters" : "Open to new raters"}
    </Button>
  {/snippet}
  <div class="card padded stack">
    <Quota {study} />
    <p class="muted">
      Run it here as a kiosk, or for raters on other devices start the study server, which prints the link:
    </p>
    <code>whyso study serve {folder}</code>
    <Disclosure title="Prolific and the completion code">
      <p class="muted">Put the server behind HTTPS, and give Prolific this study URL with your own host name:</p>
      <code>https://HOST{study.path}{PROLIFIC}</code>
      <div class="fields">
        <TextField
          lazy
          label="Completion code"
          hint="Everyone who finishes gets it."
          bind:value={() => code, (code) => onchange({ kind: "code", code: code ?? "" })}
        />
      </div>
    </Disclosure>
  </div>
</Section>

<style>
  code {
    padding: 8px 10px;
    border-radius: var(--radius);
    background: var(--hover);
    line-height: 1.5;
    overflow-wrap: anywhere;
    user-select: all;
  }
</style>

<!-- Asks whether a model that is code may run. -->
<script lang="ts">
  import type { Consent } from "../api";
  import { codeQuestion } from "../api/consent.svelte";
  import { Dialog } from "../components";
  import { split } from "../paths";

  let { consent }: { consent: Consent } = $props();
</script>

<Dialog
  title="Run {split(consent.file).name}?"
  action="Run it"
  onsubmit={() => codeQuestion.answer(true)}
  onclose={() => codeQuestion.answer(false)}
>
  <p>
    This model is code. Like any program, it can read your files, change them and use the network. Run it only if you
    trust whoever made it.
  </p>
  <dl class="prose">
    <dt class="caption">Model</dt>
    <dd>{consent.file}</dd>
    <dt class="caption">SHA-256</dt>
    <dd><code>{consent.sha256}</code></dd>
    <dt class="caption">Python</dt>
    <dd>{consent.python}</dd>
  </dl>
  <p class="muted">Whyso remembers this on this machine, and asks again if the model changes or moves.</p>
</Dialog>

<style>
  dl,
  dd {
    margin: 0;
  }

  dd + dt {
    margin-top: 10px;
  }
</style>

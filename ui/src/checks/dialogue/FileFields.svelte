<!-- The dialogues to audit, and those that teach the annotator. -->
<script lang="ts">
  import type { DialoguePlan } from "../../api";
  import FileCard from "../../screens/data/FileCard.svelte";

  let { settings = $bindable() }: { settings: DialoguePlan } = $props();
</script>

<FileCard
  label="Dialogues file"
  hint="Conversations with a human recommender: chat logs, a table with a row a message, INSPIRED, ReDial or IARD."
  kind="dialogues"
  bind:path={() => settings.dialogues || null, (path) => (settings.dialogues = path ?? "")}
  bind:options={settings.read.dialogues}
/>
<FileCard
  label="Labelled dialogues"
  hint="They teach the annotator. Leave this empty if the file above has labels of its own."
  kind="dialogues"
  bind:path={settings.labelled}
  bind:options={settings.read.labelled}
/>

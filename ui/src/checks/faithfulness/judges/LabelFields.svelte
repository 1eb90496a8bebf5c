<!-- A file of people's labels, and the question that they answered. -->
<script lang="ts">
  import { Select } from "../../../components";
  import FileCard from "../../../screens/data/FileCard.svelte";
  import type { Labels } from "./training.svelte";

  let { file = $bindable() }: { file: Labels } = $props();
</script>

<Select
  label="What people were asked"
  options={{
    match: "Fit: does the sentence describe the item?",
    readability: "Readability: does the sentence read well?",
  }}
  bind:value={file.task}
/>
<FileCard
  bare
  kind="labels"
  label="Labels file"
  hint={file.task === "match"
    ? 'A table with the columns text, item and label (1 or 0). An item reads {year=1994, genres="Comedy, Drama"}.'
    : "A table with the columns text and label (1 or 0)."}
  bind:path={file.labels}
  bind:options={file.read}
/>

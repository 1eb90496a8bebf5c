<!-- A file of people's labels, and the question that they answered. -->
<script lang="ts">
  import type { JudgeTask, ReadOptions } from "../../api/types";
  import Select from "../../components/Select.svelte";
  import FileCard from "../data/FileCard.svelte";

  interface Props {
    task: JudgeTask;
    labels: string | null;
    read: ReadOptions;
  }

  let { task = $bindable(), labels = $bindable(), read = $bindable() }: Props = $props();
</script>

<Select
  label="What people were asked"
  options={[
    ["match", "Fit: does the sentence describe the item?"],
    ["readability", "Readability: does the sentence read well?"],
  ]}
  bind:value={task}
/>
<FileCard
  bare
  kind="labels"
  label="Labels file"
  hint={task === "match"
    ? 'A table with the columns text, item and label (1 or 0). An item reads {year=1994, genres="Comedy, Drama"}.'
    : "A table with the columns text and label (1 or 0)."}
  bind:path={labels}
  bind:options={read}
/>

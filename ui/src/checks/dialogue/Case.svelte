<!-- One turn, within its whole conversation. -->
<script lang="ts">
  import CaseScreen from "../../screens/cases/CaseScreen.svelte";
  import { queryStored } from "../../shell/stored";
  import type { CaseViewProps } from "../check";
  import Conversation from "./Conversation.svelte";

  let { project, query, id }: CaseViewProps = $props();

  const stored = queryStored("DialogueCase", () => ({ project, case: id }));
  const responders = $derived(stored.value?.responders ?? []);
  const responder = $derived(responders.find((name) => name === query.lens.responder) ?? responders[0] ?? null);
  const title = $derived(id.replace(/^(.*):(\d+)$/s, "Dialogue $1, turn $2").replace(/, turn 0$/, ""));
  const lenses = $derived(responder === null ? [] : [{ name: "responder", options: responders, selected: responder }]);
</script>

<CaseScreen {project} {query} {id} {title} {lenses} answer={stored} waiting="Reading the conversation…">
  {#snippet children(view)}<Conversation {project} {view} {responder} />{/snippet}
</CaseScreen>

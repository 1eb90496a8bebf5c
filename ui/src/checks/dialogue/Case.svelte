<!-- One turn, within its whole conversation. -->
<script lang="ts">
  import type { CaseViewProps } from "..";
  import { query as ask } from "../../api/query.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import CaseScreen from "../../screens/cases/CaseScreen.svelte";
  import Conversation from "./Conversation.svelte";

  let { project, query, id }: CaseViewProps = $props();

  const stored = ask("DialogueCase", () => ({ project: project.path, case: id }), { revision: () => project.revision });
  const responders = $derived(stored.value?.responders ?? []);
  const responder = $derived(responders.find((name) => name === query.lens.responder) ?? responders[0] ?? null);
  const title = $derived(id.replace(/^(.*):(\d+)$/s, "Dialogue $1, turn $2").replace(/, turn 0$/, ""));
  const lenses = $derived(responder === null ? [] : [{ name: "responder", options: responders, selected: responder }]);
</script>

<CaseScreen {project} {query} {id} {title} {lenses}>
  <Loaded answer={stored} waiting="Reading the conversation…" lines={10} padded>
    {#snippet children(view)}<Conversation {project} {view} {responder} />{/snippet}
  </Loaded>
</CaseScreen>

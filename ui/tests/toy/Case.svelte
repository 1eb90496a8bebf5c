<script lang="ts">
  import type { CaseViewProps } from "../../src/checks/check";

  let { id }: CaseViewProps = $props();
</script>

<p>Case {id}</p>

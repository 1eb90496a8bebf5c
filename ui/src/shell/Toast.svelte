<script lang="ts">
  import Failure from "../components/Failure.svelte";
  import Notice from "../components/Notice.svelte";
  import { toast } from "./notices.svelte";
</script>

<div role="status" class={{ shown: toast.message }}>
  {#if typeof toast.message === "string"}
    <Notice verdict="passed">{toast.message}</Notice>
  {:else if toast.message}
    <Failure error={toast.message} dismiss={() => toast.show(null)} />
  {/if}
</div>

<style>
  div {
    position: fixed;
    z-index: 20;
    right: 20px;
    bottom: 72px;
    max-width: min(480px, 90vw);
  }

  .shown {
    border: 1px solid var(--line-strong);
    border-radius: 9px;
    box-shadow: var(--shadow-large);
  }
</style>

<script lang="ts">
  import { Failure, Notice, toast } from "../components";
</script>

<div role="status" class={{ floating: toast.message }}>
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
    border-radius: 9px;
    right: 20px;
    bottom: 72px;
    max-width: min(480px, 90vw);
  }
</style>

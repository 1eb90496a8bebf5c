<script lang="ts">
  import type { LensChoice } from "../../api";
  import { Select } from "../../components";
  import { facetName } from "../../format";
  import type { Lens } from "../../routes";

  let { lenses, lens, onchange }: { lenses: LensChoice[]; lens: Lens; onchange: (lens: Lens) => void } = $props();
</script>

{#each lenses as { name, options, selected } (name)}
  {#if options.length > 1 || (options.length === 1 && (name === "method" || name === "narrator"))}
    <Select
      inline
      label={facetName(name)}
      {options}
      bind:value={
        () => options.find((option) => option === lens[name]) ?? selected,
        (option) => onchange({ ...lens, [name]: option })
      }
    />
  {/if}
{/each}

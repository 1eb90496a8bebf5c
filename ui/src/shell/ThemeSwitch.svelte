<script lang="ts">
  import { Monitor, Moon, Sun } from "../components/icons";
  import Segments from "../components/Segments.svelte";
  import { theme } from "./theme.svelte";
</script>

<Segments
  label="Theme"
  bind:value={theme.choice}
  options={[
    ["system", "Follow the system", Monitor],
    ["light", "Light", Sun],
    ["dark", "Dark", Moon],
  ]}
/>

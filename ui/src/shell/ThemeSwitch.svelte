<script lang="ts">
  import { Segments } from "../components";
  import { Monitor, Moon, Sun } from "../components/icons";
  import { theme } from "./theme.svelte";
</script>

<Segments
  label="Theme"
  bind:value={theme.choice}
  options={{ system: "Follow the system", light: "Light", dark: "Dark" }}
  icons={[Monitor, Sun, Moon]}
/>

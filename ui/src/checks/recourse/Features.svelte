<!-- For each column of the table: what it is called, and whether and how a person may change it. -->
<script lang="ts">
  import type { Constraints, RecoursePlan, TableColumn, TableView } from "../../api";
  import { NumberField, Segments, Select, TextField } from "../../components";
  import { count, counted } from "../../format";
  import { listed, withEntry } from "../../lists";
  import { constrain, inForce, roleOf, setRole } from "./editing";

  let { settings = $bindable(), view }: { settings: RecoursePlan; view: TableView } = $props();
  const preset = $derived(view.filled);
  const apart = $derived([settings.outcome ?? preset.outcome, settings.logged]);
  const columns = $derived(view.columns.filter(({ name }) => !apart.includes(name)));

  function holds({ levels, range, missing }: TableColumn): string {
    const values = range ? range.map((end) => end.toLocaleString("en")).join(" to ") : levels.join(", ");
    return missing ? `${count(missing)} missing · ${values}` : values;
  }
</script>

<div class="card">
  <div class="padded">
    <h3>Features</h3>
    <p class="muted small">
      {counted(view.rows, "row")}. Only what may change is ever advised, and what is protected reaches no judge and no
      cost. {view.notes.join(" ")}
    </p>
  </div>
  {#each columns as column (column.name)}
    {const name = $derived(column.name)}
    {const role = $derived(roleOf(settings, preset, name))}
    {const constraints = $derived(role === "free" ? inForce(settings, preset).features[name] : undefined)}
    {const set = (change: Partial<Constraints>): void => constrain(settings, preset, column.name, change)}
    <div class="stack column line-above" role="group" aria-label={name}>
      <div class="row">
        <div class="grow">
          <p class="clip medium">{name}</p>
          <p class="clip muted small">{holds(column)}</p>
        </div>
        <input
          type="text"
          aria-label="Plain name"
          placeholder={preset.names[name] ?? "Plain name"}
          value={settings.names[name] ?? ""}
          onchange={(event) => (settings.names = withEntry(settings.names, name, event.currentTarget.value || null))}
        />
        <Segments
          label="Role"
          options={{ fixed: "Stays", free: "May change", protected: "Protected" }}
          bind:value={() => role, (role) => setRole(settings, preset, name, role)}
        />
      </div>
      {#if constraints}
        <div class="limits">
          <Select
            label="Direction"
            options={{ any: "Either way", up: "Only up", down: "Only down" }}
            bind:value={() => constraints.direction, (direction) => set({ direction })}
          />
          {#if column.range && !constraints.values?.length}
            {const [low, high] = $derived(column.range.map(String))}
            <NumberField
              label="Least"
              fractional
              blank={low}
              bind:value={() => constraints.min, (min) => set({ min })}
            />
            <NumberField
              label="Most"
              fractional
              blank={high}
              bind:value={() => constraints.max, (max) => set({ max })}
            />
            <NumberField
              label="Step"
              fractional
              blank="Automatic"
              bind:value={() => constraints.step, (step) => set({ step })}
            />
          {:else}
            <div class="values">
              <TextField
                lazy
                label={constraints.direction === "any" ? "Allowed values" : "Values, lowest first"}
                placeholder={constraints.direction === "any" ? "All" : "With commas between them"}
                bind:value={() => constraints.values?.join(", ") ?? null, (text) => set({ values: listed(text) })}
              />
            </div>
          {/if}
          <TextField
            lazy
            label="Linked columns"
            placeholder="None"
            bind:value={() => constraints.linked?.join(", ") ?? null, (text) => set({ linked: listed(text) })}
          />
        </div>
      {/if}
    </div>
  {/each}
</div>

<style>
  .column {
    gap: 8px;
    padding: 8px 16px;
  }

  .row input {
    width: 190px;
  }

  .limits {
    display: grid;
    grid-template-columns: 1.3fr repeat(3, 1fr) 1.6fr;
    gap: 12px;
    padding-bottom: 6px;
  }

  .values {
    grid-column: span 3;
  }
</style>

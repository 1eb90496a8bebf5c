<!-- Every setting for reading a file. One left empty is detected. -->
<script lang="ts">
  import { query, type Kind, type ReadOptions, type Report } from "../../api";
  import { Button, NumberField, Select, TextField, type Choices } from "../../components";
  import { capitalised } from "../../format";
  import { withEntry } from "../../lists";

  interface Props {
    path: string;
    kind: Kind;
    /** Missing when the file could not be read. */
    report: Report | undefined;
    options: ReadOptions;
  }

  let { path, kind, report, options = $bindable() }: Props = $props();
  const found = query("FileColumns", () => ({ path, kind, options: { ...options, columns: {} } }));
  const untouched = $derived(JSON.stringify(options) === '{"columns":{}}');

  const TEXTS = [
    ["separator", "Separator", "Such as ; or :: or tab"],
    ["encoding", "Encoding", "Such as windows-1252"],
    ["decimal", "Decimal mark", "A full stop or a comma"],
    ["date_format", "Dates", "dmy, mdy, seconds, a pattern"],
    ["sheet", "Sheet", "Of a workbook"],
    ["member", "File inside", "Of a zip archive or a folder"],
  ] as const;
  const SWITCHES = [
    ["header", "First row", "Header", "Data"],
    ["quotes", "Quotation marks", "Quoting", "Plain text"],
  ] as const;

  const SPELT: Record<string, string> = { "\t": "tab", " ": "space", ",": "comma", ";": "semicolon", ".": "full stop" };
  const detected = (what: string | number | undefined): string =>
    what === undefined ? "Detect" : `Detected: ${SPELT[what] ?? what}`;

  /** "row_a" as "Row A". */
  const spoken = (role: string): string =>
    capitalised(role.replaceAll("_", " ").replace(/ [ab]$/, (side) => side.toUpperCase()));

  function set<Key extends keyof ReadOptions>(key: Key, value: ReadOptions[Key] | null): void {
    options = { ...options, [key]: value ?? undefined };
  }

  function setMissing(marks: string | null): void {
    const missing = marks?.split(",").map((mark) => mark.trim());
    set("missing", missing);
  }

  function assign(role: string, column: string | null): void {
    set("columns", withEntry(options.columns, role, column));
  }

  function candidates(role: string, columns: string[]): Choices<string | null> {
    const given = options.columns[role];
    const names = new Set(given ? [...columns, given] : columns);
    const automatic = given === undefined ? report?.columns.find((column) => column.role === role)?.name : undefined;
    return [[null, detected(automatic)], ...names, ["", "None"]];
  }
</script>

{#if found.value}
  {const { roles, columns } = $derived(found.value)}
  <div class="fields">
    {#each roles as role (role)}
      <Select
        label="{spoken(role)} column"
        options={candidates(role, columns)}
        bind:value={() => options.columns[role] ?? null, (column) => assign(role, column)}
      />
    {/each}
  </div>
{/if}
<div class="fields">
  {#each SWITCHES as [key, label, yes, no] (key)}
    {const seen = $derived(options[key] === undefined ? report?.detected[key] : undefined)}
    <Select
      {label}
      options={[
        [null, detected(seen === undefined ? undefined : (seen ? yes : no).toLowerCase())],
        [true, yes],
        [false, no],
      ]}
      bind:value={() => options[key] ?? null, (value) => set(key, value)}
    />
  {/each}
  <NumberField
    label="Lines above the table"
    blank={detected(report?.detected.skip)}
    min={0}
    bind:value={() => options.skip ?? null, (lines) => set("skip", lines)}
  />
  {#each TEXTS as [key, label, hint] (key)}
    <TextField
      lazy
      {label}
      {hint}
      placeholder={detected(report?.detected[key])}
      bind:value={() => options[key] ?? null, (value) => set(key, value)}
    />
  {/each}
  <TextField
    lazy
    label="Marks for no value"
    hint="With commas between them"
    placeholder="NA, ? and their like"
    bind:value={() => options.missing?.join(", ") ?? null, setMissing}
  />
</div>
<div><Button disabled={untouched} onclick={() => (options = { columns: {} })}>Detect everything</Button></div>

<!-- One screen of a study. All of it is set as text. -->
<script lang="ts">
  import type { StudyScreen } from "../api/types";
  import { announce, keyOf } from "./keys";

  interface Props {
    screen: StudyScreen;
    /** Read out before the question. */
    position: string;
    /** The place of the option that is being stored, or was chosen in practice. */
    chosen: number | null;
    keys: boolean;
    onchoose: (place: number) => void;
  }

  let { screen, position, chosen, keys, onchoose }: Props = $props();
  const id = $props.id();
  const brief = $derived(screen.options.length <= 6 && screen.options.every(({ text }) => !text));
</script>

<h2 {id} tabindex="-1" aria-describedby="{id}-texts" {@attach announce}>
  <span class="unseen">{position}.</span>
  {screen.wording}
</h2>

<div id="{id}-texts" class="stack">
  {#each screen.context as { label, text }, at (at)}
    <div class="context">
      <h3 class="muted">{label}</h3>
      <p dir="auto">{text}</p>
    </div>
  {/each}
  <div class="texts">
    {#each screen.texts as { label, text }, at (at)}
      <div class="card padded lifted">
        <h3 class="accent">{label}</h3>
        <p dir="auto">{text}</p>
      </div>
    {/each}
  </div>
</div>

<div class={["options", { brief }]} role="group" aria-labelledby={id}>
  {#each screen.options as { label, text }, place (place)}
    {const key = $derived(keys ? keyOf(place, screen.options.length) : undefined)}
    <!-- The second click of a double click would answer the next question unread. -->
    <button
      type="button"
      class={["choice row gap-10 medium", { chosen: chosen === place, aside: place === screen.options.length - 1 }]}
      aria-disabled={chosen !== null}
      aria-keyshortcuts={key}
      onclick={(event) => event.detail < 2 && onchoose(place)}
    >
      {#if key}<kbd aria-hidden="true">{key}</kbd>{/if}
      <span>
        {label}
        {#if text}<small class="muted">{text}</small>{/if}
      </span>
    </button>
  {/each}
</div>

<style>
  h3,
  small {
    font-size: 0.82em;
  }

  small {
    display: block;
    font-weight: 400;
  }

  p {
    white-space: pre-line;
  }

  .context p {
    font-size: 0.94em;
  }

  .texts,
  .options {
    display: grid;
    gap: 8px;
  }

  .choice {
    min-height: 46px;
    padding: 8px 14px;
    border: 1px solid var(--control);
    border-radius: var(--radius-large);
    background: var(--raised);
    overflow-wrap: anywhere;
    touch-action: manipulation;
  }

  .aside {
    grid-column: 1 / -1;
    border-style: dashed;
    background: none;
    color: var(--muted);
  }

  .chosen {
    border-color: var(--chart-accent);
    background: var(--accent-wash);
    box-shadow: 0 0 0 1px var(--chart-accent);
  }

  @media (hover: hover) {
    .choice:hover:not([aria-disabled="true"]) {
      background: var(--hover);
    }
  }

  @media (hover: none) {
    kbd {
      display: none;
    }
  }

  @container (width > 600px) {
    .texts,
    .options {
      grid-template-columns: repeat(auto-fit, minmax(40%, 1fr));
    }

    .brief {
      display: flex;
      flex-wrap: wrap;
    }

    .brief .choice:not(.aside) {
      flex: 1 1 0;
      flex-direction: column;
      gap: 4px;
      padding: 10px 6px;
      text-align: center;
    }

    .brief .aside {
      flex-basis: 100%;
    }

    .aside {
      justify-content: center;
    }
  }
</style>

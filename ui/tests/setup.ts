// What the workbench's modules read of the browser as they load.

import { vi } from "vitest";

const storage = { getItem: (): null => null };

vi.stubGlobal("location", { hash: "" });
vi.stubGlobal("history", { replaceState(): void {} });
vi.stubGlobal("navigator", { userAgent: "" });
vi.stubGlobal("addEventListener", (): void => {});
vi.stubGlobal("localStorage", storage);
vi.stubGlobal("sessionStorage", storage);

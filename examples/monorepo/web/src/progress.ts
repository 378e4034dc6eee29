import { readFileSync } from "node:fs";

const schemaUrl = new URL("../../schema/order.json", import.meta.url);

export function progress(status: string): string {
  const { statuses }: { statuses: string[] } = JSON.parse(readFileSync(schemaUrl, "utf8"));
  return `step ${statuses.indexOf(status) + 1} of ${statuses.length}`;
}

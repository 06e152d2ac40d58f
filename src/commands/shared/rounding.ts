export const roundUsd = (usd: number | null): number | null => (usd === null ? null : Math.round(usd * 1e6) / 1e6);

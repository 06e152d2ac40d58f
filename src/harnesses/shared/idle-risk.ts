/** Of real requests, 12% missed after 5 to 10 idle minutes, 37% after 10 to 30, and 63% or more after that. */
export const OPENAI_IDLE_RISK = { from: 300, medium: 600, high: 1800 };

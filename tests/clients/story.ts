// The guide's session as a TypeScript program would write it. It is compiled, and not run.
import createClient from "openapi-fetch";
import type { paths } from "./schema";

const api = createClient<paths>({ baseUrl: "http://127.0.0.1:8000" });
const club = { slug: "riverside" };

export async function storeAndRead(): Promise<string[]> {
  const { data: game, error } = await api.POST("/api/v1/clubs/{slug}/games/", {
    params: { path: club, header: { "Idempotency-Key": "table-1-march-14" } },
    body: {
      players: ["Player A", "Player B", "Player C", "Player D"],
      rules: { max_pungs: 2, points: { straight: 10 } },
      metadata: { table: 1 },
      hands: [{ showdown: { seat: 0, indicator: "3s", tiles: "123m456m789m 111p 4s5p", winning_tile: "5p" } }],
    },
  });
  if (error) throw new Error(error.code);

  // An answer can be sent back as it is.
  await api.POST("/api/v1/verify/", { body: game.record });
  // Tiles in an answer are a list, and a verdict has all its fields.
  const hand = game.record.hands[0];
  return [...(hand.showdown?.tiles ?? []), ...(hand.wall ?? []), ...game.verdict.hands[0].items.map((item) => item.id)];
}

export async function allGames(cursor?: string): Promise<string[]> {
  const { data } = await api.GET("/api/v1/clubs/{slug}/games/", { params: { path: club, query: { cursor } } });
  if (!data) return [];
  return [...data.results.map((game) => game.id), ...(data.next_cursor ? await allGames(data.next_cursor) : [])];
}

// Relaxes the states (box, player) until none gets cheaper. A push costs more than any walk.
const PUSH = 1e6;

/** @param {string} grid @param {number} width */
function solve(grid, width) {
  const open = [{ cost: 0, box: grid.indexOf("B"), player: grid.indexOf("S"), path: "" }];
  const cheapest = new Map();
  let best = { cost: Infinity, path: "Impossible." };
  for (const { cost, box, player, path } of open) {
    if (grid[box] === "T" && cost < best.cost) best = { cost, path };
    [-width, width, -1, 1].forEach((step, way) => {
      const pushed = Number(player + step === box);
      const next = { cost: cost + 1 + pushed * PUSH, box: box + pushed * step, player: player + step };
      const key = next.box * grid.length + next.player;
      if (grid[next.player] === "#" || grid[next.box] === "#" || cheapest.get(key) <= next.cost) return;
      cheapest.set(key, next.cost);
      open.push({ ...next, path: path + "nsweNSWE"[4 * pushed + way] });
    });
  }
  return best.path;
}

const words = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/);
for (let maze = 1; Number(words[0]) > 0; maze++) {
  const [rows, columns] = words.splice(0, 2).map(Number);
  const wall = "#".repeat(columns + 2);
  const inside = words.splice(0, rows).map((row) => `#${row}#`);
  console.log(`Maze #${maze}\n${solve(wall + inside.join("") + wall, wall.length)}\n`);
}

// Dijkstra over (box, player), by pushes and then by moves.
#include <iostream>
#include <queue>
#include <string>
#include <tuple>
#include <vector>
using namespace std;

string solve(const string& grid, int width) {
    const int size = grid.size(), steps[] = {-width, width, -1, 1};
    using State = tuple<int, int, int, int, string>;  // pushes, moves, box, player, path
    priority_queue<State, vector<State>, greater<>> open;
    vector<bool> done(size * size);
    open.emplace(0, 0, grid.find('B'), grid.find('S'), "");
    while (!open.empty()) {
        auto [pushes, moves, box, player, path] = open.top();
        open.pop();
        if (grid[box] == 'T') return path;
        if (done[box * size + player]) continue;
        done[box * size + player] = true;
        for (int way = 0; way < 4; way++) {
            int next = player + steps[way], pushed = next == box, to = box + pushed * steps[way];
            if (grid[next] != '#' && grid[to] != '#' && !done[to * size + next])
                open.emplace(pushes + pushed, moves + 1, to, next, path + "nsweNSWE"[4 * pushed + way]);
        }
    }
    return "Impossible.";
}

int main() {
    for (int maze = 1, rows, columns; cin >> rows >> columns && rows; maze++) {
        string wall(columns + 2, '#'), grid = wall, row;
        while (rows-- && cin >> row) grid += '#' + row + '#';
        cout << "Maze #" << maze << '\n' << solve(grid + wall, columns + 2) << "\n\n";
    }
}

// Times LinBox's p-adic lifting over sparse elimination on the output of `solvers.py matrix`.
// An entry in the column after the last replaces that row's right-hand side.
#include <chrono>
#include <iostream>

#include <linbox/matrix/sparse-matrix.h>
#include <linbox/solutions/solve.h>

using Givaro::Integer;
using Ring = Givaro::ZRing<Integer>;
using Clock = std::chrono::steady_clock;

int main() {
    size_t order;
    int64_t faces, entry;
    if (!(std::cin >> order >> faces)) return 2;
    Ring integers;
    LinBox::SparseMatrix<Ring> system(integers, order, order);
    LinBox::DenseVector<Ring> rolls(integers, order, Integer(faces)), above(integers, order);
    for (size_t from, to; std::cin >> from >> to >> entry;) {
        if (to == order) rolls[from] = Integer(entry);
        else system.setEntry(from, to, Integer(entry));
    }
    Integer below;

    auto start = Clock::now();
    LinBox::solve(above, below, system, rolls, LinBox::Method::SparseElimination());
    double spent = std::chrono::duration<double>(Clock::now() - start).count();
    std::cout << R"({"answer": ")" << Givaro::Rational(above[0], below) << R"(", "seconds": )" << spent << "}\n";
}

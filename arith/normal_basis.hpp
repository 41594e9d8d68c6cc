#pragma once

#include <vector>

namespace gfsim::arith {

/// The largest type of Gaussian normal basis that is searched for or accepted.
constexpr int max_basis_type = 200;

bool has_normal_basis(int m, int type);

/// The types up to max_basis_type that GF(2^m) has, smallest first. None when 8 divides m.
std::vector<int> normal_basis_types(int m);

/// Throws Infeasible unless the basis exists; the message gives the types that do, or says that
/// none does.
void require_normal_basis(int m, int type);

/// Throws Infeasible if there is none.
int smallest_basis_type(int m);

/// For n from 1 to mT, the i such that x^n is a term of the Gauss period beta^(2^i); the papers'
/// F(n). Entry 0 is 0. Throws as require_normal_basis does.
std::vector<int> coset_indices(int m, int type);

/// The constants of a Gaussian normal basis that a multiplier is wired from. Bit i of an element
/// is the coordinate of beta^(2^i).
struct NormalBasis {
    /// Throws as require_normal_basis does.
    NormalBasis(int m, int type);

    /// C_N, the number of ones in the multiplication matrix.
    int complexity() const;

    int m;
    int type;
    /// R(i), the columns of the ones in row i of the multiplication matrix, ascending:
    /// c_l is the sum over i, and j in R(i), of a_(i+l) b_(j+l).
    std::vector<std::vector<int>> rows;
};

}  // namespace gfsim::arith

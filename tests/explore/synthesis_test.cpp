#include <catch2/catch.hpp>

#include "explore/synthesis/least_squares.hpp"

using namespace gfsim::explore;

TEST_CASE("a fit finds what the errors decide, and leaves the rest") {
    const auto errors = [](const Numbers& x) {
        return Numbers{std::max(x[0], 2 * x[1]) - 6, x[0] + x[1] - 5, x[0] - 2, x[3] + 1};
    };
    const Numbers fitted = fit_least_squares(errors, {3, 2, 7, 1}, 1e-3);
    CHECK(fitted[0] == Approx(2).epsilon(0.01));
    CHECK(fitted[1] == Approx(3).epsilon(0.01));
    CHECK(fitted[2] == Approx(7));
    CHECK(fitted[3] > 0);
    CHECK(fitted[3] < 0.01);
}

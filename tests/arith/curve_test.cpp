#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "arith/basis_conversion.hpp"
#include "arith/named_curves.hpp"
#include "arith/normal_basis.hpp"
#include "arith/normal_field.hpp"
#include "arith/pairing.hpp"
#include "arith/polynomial_field.hpp"
#include "base/errors.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using namespace gfsim::arith;
using Catch::Contains;

namespace {

Bits element(const nlohmann::json& hex, int m) {
    return Bits::from_hex(hex.get<std::string>(), m);
}

std::shared_ptr<const Field> default_field(int m) {
    return std::make_shared<PolynomialField>(default_modulus(m));
}

std::vector<Point> all_points(const Curve& curve) {
    const int m = curve.field().degree();
    std::vector<Point> points{curve.infinity()};
    for (std::uint64_t both = 0; both < 1U << 2 * m; ++both) {
        const Point point{Bits(m, both), Bits(m, both >> m)};
        if (curve.contains(point)) points.push_back(point);
    }
    return points;
}

}  // namespace

TEST_CASE("the CAVP key pairs hold on the ten NIST curves") {
    const nlohmann::json vectors = test::load_data("vectors-ecc.json")["vectors"];
    for (const auto& vector : vectors) {
        const NamedCurve& named = named_curve(vector["curve"].get<std::string>());
        const int m = named.modulus.degree();
        const Point expected{element(vector["result"]["x"], m), element(vector["result"]["y"], m)};
        CHECK(named.curve().multiply(element(vector["inputs"]["k"], m), named.generator) ==
              expected);
    }
    for (const NamedCurve& named : named_curves()) {
        CHECK(named.curve().contains(named.generator));
        CHECK(named.curve().multiply(named.order, named.generator).infinity);
    }
    for (const char* name : {"b-233", "B233", "b_233", " B 233", "B\u2013233"}) {
        CHECK(named_curve(name).name == "B-233");
    }
    CHECK_THROWS_WITH(named_curve("B234"), Contains("B-233"));
}

TEST_CASE("scalars around the order, and the point of order two, are right on K-163") {
    const NamedCurve& named = named_curve("K-163");
    const Curve curve = named.curve();
    const Point& g = named.generator;
    const auto near_order = [&](int offset) {
        Bits scalar = named.order;
        scalar.mutable_words()[0] += offset;
        return curve.multiply(scalar, g);
    };
    CHECK(curve.multiply(Bits(163), g) == curve.infinity());
    CHECK(curve.multiply(Bits(163, 1), g) == g);
    CHECK(near_order(-1) == Point{g.x, g.x ^ g.y});
    CHECK(near_order(0) == curve.infinity());
    CHECK(near_order(1) == g);
    CHECK(near_order(2) == curve.add(g, g));

    const Point two_torsion{Bits(163), Bits(163, 1)};
    CHECK(curve.multiply(Bits(3, 6), two_torsion) == curve.infinity());
    CHECK(curve.multiply(Bits(3, 7), two_torsion) == two_torsion);
    CHECK_THROWS_WITH(curve.require_point({g.x, g.x}, "P"), Contains("P is not on the curve"));
    CHECK_THROWS_WITH(Curve(default_field(4), Bits(4), Bits(4)), Contains("singular"));
}

TEST_CASE("every small curve is a group, and yields random points") {
    std::mt19937_64 random(1);
    for (int m = 2; m <= 4; ++m) {
        const std::shared_ptr<const Field> normal =
            std::make_shared<NormalField>(m, smallest_basis_type(m));
        for (const auto& field : {default_field(m), normal}) {
            for (std::uint64_t both = 1U << m; both < 1U << 2 * m; ++both) {
                const Curve curve(field, Bits(m, both), Bits(m, both >> m));
                const std::vector<Point> points = all_points(curve);
                const Point p = curve.random_point(random);
                REQUIRE((curve.contains(p) && !p.infinity));
                REQUIRE((p != curve.negate(p)) == (points.size() > 2));
                REQUIRE(curve.multiply(Bits(8, points.size()), p).infinity);
                const Point& q = points[random() % points.size()];
                for (const Point& r : points) {
                    REQUIRE(curve.add(curve.add(p, q), r) == curve.add(p, curve.add(r, q)));
                }
            }
        }
    }
    for (const int m : {8, 64, 128, 233}) {
        const Curve curve(default_field(m), Bits::random(m, random), Bits::ones(m));
        CHECK(curve.contains(curve.random_point(random)));
    }
}

TEST_CASE("a change of basis keeps products") {
    std::mt19937_64 random(2);
    for (int m = 2; m <= 66; ++m) {
        std::vector<int> types = normal_basis_types(m);
        types.resize(std::min<std::size_t>(types.size(), 2));
        for (const int type : types) {
            const BasisConversion conversion(default_modulus(m), type);
            const Bits a = Bits::random(m, random);
            const Bits b = Bits::random(m, random);
            const Bits product =
                NormalField(m, type).multiply(conversion.to_normal(a), conversion.to_normal(b));
            REQUIRE(conversion.to_polynomial(product) == default_field(m)->multiply(a, b));
        }
    }
    const BasisConversion conversion(default_modulus(233), 2);
    CHECK(conversion.to_polynomial(Bits(233, 1)).to_hex() ==
          "0x1e54a1595f627c777418a33fa03515d7ce99e574d9ba281b00be796bf");
}

TEST_CASE("the FIPS normal-basis curves are the polynomial-basis ones in another basis") {
    const nlohmann::json curves = test::load_data("nist-normal-basis.json")["curves"];
    for (const auto& fips : curves) {
        INFO(fips["name"]);
        const int m = fips["m"];
        const Curve curve(std::make_shared<NormalField>(m, fips["T"]), element(fips["a"], m),
                          element(fips["b"], m));
        const Point generator{element(fips["gx"], m), element(fips["gy"], m)};
        CHECK(curve.contains(generator));
        CHECK(curve.multiply(element(fips["n"], m), generator).infinity);

        const NamedCurve& named = named_curve(fips["name"].get<std::string>());
        const BasisConversion conversion(named.modulus, fips["T"]);
        const Point converted = conversion.to_normal(named.generator);
        const Field& field = curve.field();
        int turn = 0;
        while (turn < m && field.frobenius(converted.x, turn) != generator.x) ++turn;
        CHECK(turn < m);
        CHECK(field.frobenius(converted.y, turn) == generator.y);
        CHECK(field.frobenius(conversion.to_normal(named.b), turn) == curve.b());
    }
}

TEST_CASE("the pairing gives the known answers") {
    const nlohmann::json vectors = test::load_data("vectors-pairing.json")["vectors"];
    for (const auto& vector : vectors) {
        INFO(vector);
        const auto in = [&](const char* name) {
            return element(vector["inputs"][name], vector["m"]);
        };
        const TatePairing pairing(std::make_shared<PolynomialField>(Modulus{vector["poly"]}),
                                  vector["b"] == 1);
        const Quartic value = pairing.pair({in("px"), in("py")}, {in("qx"), in("qy")});
        for (int i = 0; i < 4; ++i)
            CHECK(value[i].to_hex() == vector["result"][i].get<std::string>());
    }
}

TEST_CASE("the pairing is bilinear and symmetric") {
    std::mt19937_64 random(3);
    for (const int m : {3, 5, 7, 9, 31, 65, 239}) {
        for (const bool b : {false, true}) {
            const TatePairing pairing(default_field(m), b);
            const Curve& curve = pairing.curve();
            const Point p = curve.random_point(random);
            const Point q = curve.random_point(random);
            const Point r = curve.random_point(random);
            const Bits k = Bits::random(m, random);
            const Quartic value = pairing.pair(p, q);
            CHECK(value == pairing.pair(q, p));
            CHECK(pairing.pair(curve.multiply(k, p), q) == pairing.extension().power(value, k));
            CHECK(pairing.pair(p, curve.add(q, r)) ==
                  pairing.extension().multiply(value, pairing.pair(p, r)));
        }
    }
}

TEST_CASE("the pairing is non-degenerate, and refuses what it is not defined for") {
    for (const int m : {3, 5, 7}) {
        for (const bool b : {false, true}) {
            const TatePairing pairing(default_field(m), b);
            const std::vector<Point> points = all_points(pairing.curve());
            CHECK(pairing.order().words()[0] == points.size());
            for (const Point& p : points) {
                const bool always_one = std::ranges::all_of(points, [&](const Point& q) {
                    return pairing.pair(p, q) == pairing.extension().one();
                });
                CHECK(always_one == p.infinity);
            }
        }
    }
    const Point origin{Bits(7), Bits(7)};
    CHECK_THROWS_WITH(TatePairing(default_field(7), true).pair(origin, origin),
                      Contains("not on the curve"));
    CHECK_THROWS_AS(TatePairing(default_field(8), true), Infeasible);
}

TEST_CASE("the sparse product is the one that the six lanes form") {
    std::mt19937_64 random(4);
    const auto field = default_field(17);
    const auto next = [&] { return Bits::random(17, random); };
    const Quartic c{next(), next(), next(), next()};
    const Bits w = next();
    const Bits z = next();
    const Bits r0 = field->multiply(c[0], w);
    const Bits r3 = field->multiply(c[2], w);
    Quartic expected{r0 ^ field->multiply(c[1], z), r0 ^ field->multiply(c[0] ^ c[1], w ^ z),
                     r3 ^ field->multiply(c[3], z), r3 ^ field->multiply(c[2] ^ c[3], w ^ z)};
    CHECK(QuarticExtension(field).multiply_sparse(c, w, z, false) == expected);
    const Quartic times_t{c[3], c[2] ^ c[3], c[0] ^ c[2], c[1] ^ c[3]};
    for (int i = 0; i < 4; ++i) expected[i] ^= times_t[i];
    CHECK(QuarticExtension(field).multiply_sparse(c, w, z, true) == expected);
}

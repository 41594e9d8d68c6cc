// GHASH and POLYVAL on AXI4-Stream ports, around any multiplier modulo x^128 + x^7 + x^2 + x + 1.
//
// The w = `ways` sums are a shift register. A block X enters it as the oldest sum leaves for the
// multiplier, and that product is added to X wherever X has got to. So a stall costs nothing more
// than its own clocks, and no length need be known.
//
//     for each block    S_i = S_(i-w)·H^w + X_i
//     after block n     result = (...(S_(n-w+1)·H + S_(n-w+2))·H + ... + S_n)·H
//
// H^w is the result of the message 1, 0, ..., 0, which the core gives itself after each key. With
// products of L clocks, the interval is max(1, L/w) and the latency (w + 1)(L + 1) + 1.
//
// POLYVAL is GHASH with the bytes reversed and the key multiplied by x: RFC 8452, appendix A.

#include <fmt/core.h>

#include "arch/assembly.hpp"
#include "arch/blocks/hash_control.hpp"
#include "arch/design.hpp"
#include "base/errors.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

constexpr int block_bits = 128;
constexpr int max_ways = 16;
/// The gate that chooses a sum, and the one that adds to it.
constexpr int levels_after_product = 2;

enum class Hash : std::uint8_t { ghash, polyval };

arith::Modulus gcm_modulus() {
    return {{block_bits, 7, 2, 1, 0}};
}

/// From the bits of a port to the coefficients of x^i, and back.
Word reordered(Word x, Hash hash) {
    std::vector<int> sources(block_bits);
    for (int i = 0; i < block_bits; ++i)
        sources[i] = i ^ (hash == Hash::ghash ? 7 : block_bits - 1);
    return gather(x, sources);
}

/// The product of the multiplier whose turn it is.
Word product_of(Builder& c, const BlockPtr& multiplier, const HashControl& control, Word a,
                Word b) {
    const int count = control.starts.width();
    std::vector<Word> products(count);
    for (int i = 0; i < count; ++i) {
        const std::string name = count > 1 ? fmt::format("multiplier_{}", i) : "multiplier";
        const Child unit = c.instantiate(name, multiplier);
        unit.connect("start", control.starts[i]).connect("a", a).connect("b", b);
        const Section masks(c, "masks", Role::support);
        products[i] = count > 1 ? times(control.returns[i], unit["result"]) : unit["result"];
    }
    const Section choice(c, "multiplexers", Role::support);
    return sum(products).named("product");
}

Block build(Hash hash, const Params& p) {
    const int ways = p.integer("ways");
    const TimedUnit unit = assemble_timed_unit(find_architecture(p.text("multiplier")),
                                               unit_params(p, "multiplier"), levels_after_product);
    const Protocol::Stream stream{{"h", "s_axis_key"}, {"message", "s_axis"}, {"result", "m_axis"}};

    Builder c(hash == Hash::ghash ? "ghash" : "polyval");
    const Word h = reordered(c.input(stream.key.data(), block_bits), hash);
    const Word data = reordered(c.input(stream.message.data(), block_bits), hash);
    const HashControl control(c, stream, {ways, unit.latency_clocks, unit.interval_clocks == 1});
    const auto masked = [&](Word bit, Word x) {
        const Section masks(c, "masks", Role::support);
        return times(bit, x);
    };
    const auto chosen = [&](Word bit, Word if_one, Word if_zero) {
        const Section choice(c, "multiplexers", Role::support);
        return select(bit, if_one, if_zero);
    };

    const Register key = c.reg("key", block_bits);
    key.when(control.takes_key, hash == Hash::ghash ? h : remainder(h, p.modulus().exponents, 1));
    const Word seed = resize(ways > 1 ? control.takes_key : c.zeros(1), block_bits);
    Word newer = c.reg("entering", block_bits).next(masked(control.takes_blocks, data) ^ seed);

    const Wire product = c.wire("returned", block_bits);
    for (int k = 0; k < ways; ++k) {
        const Register total = c.reg(fmt::format("sum_{}", k), block_bits);
        newer =
            total.next(chosen(control.shifts[k], newer, total) ^ masked(control.lands[k], product));
    }
    const Word oldest = newer;
    Word factor = key;
    if (ways > 1) {
        const Register power = c.reg("power", block_bits).when(control.stores_power, oldest);
        factor = chosen(control.folds, key, power);
    }
    const Word leaving = (oldest ^ masked(control.completes_oldest, product)).named("leaving");
    product.drive(product_of(c, unit.block, control, leaving, factor));
    c.output(stream.result.data(), reordered(oldest, hash));
    return c.finish();
}

/// As many as a bit-parallel multiplier has stages, and else one.
int ways_that_fill(const Params& p) {
    const bool is_pipeline = find_architecture(p.text("multiplier")).is_bit_parallel;
    return is_pipeline && p.has("multiplier.stages") ? p.integer("multiplier.stages") : 1;
}

std::vector<int> ways_worth_trying(const Params& p) {
    if (!find_architecture(p.text("multiplier")).is_bit_parallel) return {1, 2, 3, 4};
    return {1, ways_that_fill(p)};
}

void require_gcm_field(const Params& p) {
    if (p.integer("m") != block_bits || (p.has("poly") && p.modulus() != gcm_modulus())) {
        throw Infeasible(fmt::format("the hashes' multiplier has m={} and poly={}, and no others",
                                     block_bits, gcm_modulus().to_string()));
    }
}

Architecture hash_architecture(Hash hash, const std::string& name, const std::string& summary,
                               const std::string& source) {
    Parameter degree = field_degree().by_default(block_bits).worth_trying({block_bits});
    degree.follows_from.clear();
    Parameter multiplier = multiplier_unit().by_default(std::string("pb-digit-serial"));
    multiplier.is_kept_full = true;
    return {.name = name,
            .op = name,
            .summary = summary,
            .source = source,
            .reconstructed = "The whole circuit: the standard gives only the function.",
            .parameters = {std::move(degree).checked_by(require_gcm_field),
                           modulus().by_default(gcm_modulus()).checked_by(require_gcm_field),
                           multiplier,
                           integer("ways", "blocks in flight", 1, max_ways)
                               .by_default("the stages of a bit-parallel multiplier, else 1",
                                           ways_that_fill)
                               .worth_trying(ways_worth_trying),
                           optimize().by_default(true).not_searched()},
            .build = std::bind_front(build, hash)};
}

const Registration ghash(hash_architecture(
    Hash::ghash, "ghash", "GHASH, the hash of AES-GCM, on AXI4-Stream ports",
    "NIST SP 800-38D, \"Recommendation for Block Cipher Modes of Operation: Galois/Counter Mode "
    "(GCM) and GMAC\""));
const Registration polyval(hash_architecture(
    Hash::polyval, "polyval", "POLYVAL, the hash of AES-GCM-SIV, on AXI4-Stream ports",
    "RFC 8452, \"AES-GCM-SIV: Nonce Misuse-Resistant Authenticated Encryption\""));

}  // namespace
}  // namespace gfsim::arch

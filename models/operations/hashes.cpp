// GHASH of NIST SP 800-38D and POLYVAL of RFC 8452: one block after another, each in its own field.

#include "arith/polynomial_field.hpp"

#include <array>
#include "base/byte_string.hpp"
#include "models/operation.hpp"

namespace gfsim::models {
namespace {

constexpr int hash_block_bits = 128;

using BlockProduct = std::function<Bits(const Bits&, const Bits&)>;

/// SP 800-38D's algorithm 1, on blocks as big-endian numbers.
Bits ghash_product(const Bits& x, const Bits& y) {
    constexpr std::uint64_t r = std::uint64_t{0xe1} << 56;
    const Bits v = bytes_reversed(y);
    std::uint64_t low = v.words()[0];
    std::uint64_t high = v.words()[1];
    std::array<std::uint64_t, 2> z{};
    for (int i = 0; i < hash_block_bits; ++i) {
        const std::uint64_t adds = -static_cast<std::uint64_t>(x[i ^ 7]);
        z = {z[0] ^ (low & adds), z[1] ^ (high & adds)};
        const std::uint64_t overflows = -(low & 1);
        low = low >> 1 | high << 63;
        high = high >> 1 ^ (r & overflows);
    }
    return bytes_reversed(Bits::from_words(hash_block_bits, z));
}

/// RFC 8452's dot(a, b) = a·b·x^-128.
BlockProduct polyval_product() {
    const arith::PolynomialField field({{hash_block_bits, 127, 126, 121, 0}});
    return [field](const Bits& a, const Bits& b) {
        return field.multiply_shifted(a, b, hash_block_bits);
    };
}

/// Short messages end before a core is full, and a prime length fits no number of ways.
std::vector<Values> hash_edge_cases() {
    const Bits zeros(hash_block_bits);
    const Bits ones = Bits::ones(hash_block_bits);
    std::vector<Values> cases{{{"h", zeros}, {"message", ones}}, {{"h", ones}, {"message", zeros}}};
    for (const int blocks : {1, 2, 3, 17})
        cases.push_back({{"h", ones}, {"message", Bits::ones(blocks * hash_block_bits)}});
    return cases;
}

Reference keyed_hash(const BlockProduct& product) {
    // A key's power and a message's end take at most so many products in a row.
    constexpr int max_products = 64;
    return {.compute = [product](const Values& in) -> Values {
                Bits digest(hash_block_bits);
                for (const Bits& block : blocks_of(in.at("message"), hash_block_bits))
                    digest = product(digest ^ block, in.at("h"));
                return {{"result", digest}};
            },
            .widths = {{"h", hash_block_bits},
                       {"message", hash_block_bits},
                       {"result", hash_block_bits}},
            .edge_cases = hash_edge_cases,
            .max_latency_cycles = latency_bound(hash_block_bits, max_products)};
}

Operation hash_operation(const std::string& name, const std::function<BlockProduct()>& product) {
    return {.name = name,
            .inputs = {"h", "message"},
            .outputs = {"result"},
            .reference = [product](const arch::Params&) { return keyed_hash(product()); },
            .secret_inputs = {"h"},
            .streamed_input = "message"};
}

const OperationRegistration ghash(hash_operation("ghash", [] { return ghash_product; }));
const OperationRegistration polyval(hash_operation("polyval", polyval_product));

}  // namespace
}  // namespace gfsim::models

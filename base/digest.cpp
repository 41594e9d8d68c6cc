#include "base/digest.hpp"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <boost/uuid/name_generator_sha1.hpp>
#include <iterator>
#include <stdexcept>

namespace gfsim {

Digest Digest::of(std::string_view text) {
    const boost::uuids::name_generator_sha1 hash(boost::uuids::uuid{});
    Digest digest;
    std::ranges::copy(hash(text.data(), text.size()), digest.bytes.begin());
    return digest;
}

Digest Digest::from_hex(std::string_view hex) {
    Digest digest;
    if (hex.size() != 2 * digest.bytes.size()) throw std::runtime_error("a stored key is damaged");
    boost::algorithm::unhex(hex.begin(), hex.end(), digest.bytes.begin());
    return digest;
}

std::string Digest::to_hex() const {
    std::string hex;
    boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(hex));
    return hex;
}

}  // namespace gfsim

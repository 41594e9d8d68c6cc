#include "explore/io/gzip.hpp"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <memory>
#include <new>

#include "base/errors.hpp"

namespace gfsim::explore {

bool is_gzip(std::string_view bytes) {
    return bytes.starts_with("\x1f\x8b");
}

std::string gunzip(std::string_view bytes, std::size_t max_bytes) {
    constexpr int gzip_header = 16;
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
                    .avail_in = static_cast<uInt>(bytes.size())};
    if (inflateInit2(&stream, MAX_WBITS + gzip_header) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> release(&stream, inflateEnd);

    std::string text;
    std::array<char, 1 << 16> chunk{};
    while (text.size() <= max_bytes) {
        stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
        stream.avail_out = chunk.size();
        const int status = inflate(&stream, Z_NO_FLUSH);
        text.append(chunk.data(), chunk.size() - stream.avail_out);
        if (status == Z_STREAM_END) {
            if (!is_gzip(bytes.substr(bytes.size() - stream.avail_in))) return text;
            inflateReset(&stream);  // Another member follows.
        } else if (status != Z_OK) {
            throw BadInput(status == Z_BUF_ERROR ? "the gzip data is cut short"
                                                 : "the gzip data is damaged");
        }
    }
    throw BadInput(fmt::format("it unpacks to more than {} bytes", max_bytes));
}

}  // namespace gfsim::explore

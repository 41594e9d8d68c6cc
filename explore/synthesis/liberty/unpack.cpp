#include "explore/synthesis/liberty/unpack.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "explore/synthesis/liberty/syntax.hpp"

namespace gfsim::explore::liberty {
namespace {

/// The number of bytes, which are added to `text` if there is one.
std::size_t read_through(const std::filesystem::path& path, std::string* text) {
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
    if (!file) throw BadInput(fmt::format("cannot read it: {}", std::strerror(errno)));
    std::size_t size = 0;
    std::array<char, 1 << 16> chunk{};
    for (int count = 0; (count = gzread(file.get(), chunk.data(), chunk.size())) > 0;) {
        size += count;
        if (size > File::max_bytes) {
            throw BadInput(fmt::format("it is larger than {} MB", File::max_bytes / 1'000'000));
        }
        if (text != nullptr) text->append(chunk.data(), count);
    }
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_OK) return size;
    if (status == Z_ERRNO) throw BadInput(fmt::format("cannot read it: {}", std::strerror(errno)));
    throw BadInput(status == Z_BUF_ERROR ? "the gzip data is cut short"
                                         : "the gzip data is damaged");
}

}  // namespace

std::string unpack(const std::filesystem::path& path) {
    note_input(path);
    std::string text;
    // The size is known before anything is kept, but for a pipe, which can be read only once.
    if (std::error_code ignored; is_regular_file(path, ignored)) {
        text.reserve(read_through(path, nullptr));
    }
    read_through(path, &text);
    return text;
}

}  // namespace gfsim::explore::liberty

#include "base/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace gfsim {

void Descriptor::close() {
    if (is_open()) ::close(std::exchange(number_, -1));
}

bool Descriptor::read_some(std::string& text) const {
    std::array<char, 16384> buffer;
    const ssize_t count = TEMP_FAILURE_RETRY(::read(number_, buffer.data(), buffer.size()));
    if (count < 0) throw_errno("cannot read");
    text.append(buffer.data(), count);
    return count > 0;
}

bool Descriptor::write_all(std::string_view text) const {
    while (!text.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(::write(number_, text.data(), text.size()));
        if (count < 0) return false;
        text.remove_prefix(count);
    }
    return true;
}

Pipe::Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot open a pipe");
    read_end = Descriptor(ends[0]);
    write_end = Descriptor(ends[1]);
}

void throw_errno(const std::string& what) {
    throw std::system_error(errno, std::generic_category(), what);
}

}  // namespace gfsim

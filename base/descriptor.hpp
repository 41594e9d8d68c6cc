#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace gfsim {

/// An open file, folder or pipe, which is closed with this object.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() { close(); }

    int number() const { return number_; }
    bool is_open() const { return number_ >= 0; }
    void close();

    /// Waits for some bytes and appends them. False at the end; throws std::system_error.
    bool read_some(std::string& text) const;
    /// False if it could not, and errno says why.
    bool write_all(std::string_view text) const;

private:
    int number_;
};

struct Pipe {
    Pipe();

    Descriptor read_end;
    Descriptor write_end;
};

/// Throws std::system_error: "WHAT: the cause that errno gives".
[[noreturn]] void throw_errno(const std::string& what);

}  // namespace gfsim

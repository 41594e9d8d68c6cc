#include "explore/installation.hpp"

#include <fmt/core.h>
#include <link.h>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "base/digest.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/integers.hpp"
#include "base/text.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t shown_identity_digits = 12;

std::string_view build_id_among(std::string_view notes) {
    const auto padded = [](std::size_t bytes) { return 4 * ceil_div<std::size_t>(bytes, 4); };
    ElfW(Nhdr) note;
    for (std::size_t at = 0; at + sizeof note <= notes.size();) {
        std::memcpy(&note, notes.data() + at, sizeof note);
        at += sizeof note + padded(note.n_namesz);
        if (note.n_type == NT_GNU_BUILD_ID) return notes.substr(at, note.n_descsz);
        at += padded(note.n_descsz);
    }
    return {};
}

/// The hash of the executable that the linker left in it, or nothing.
std::string_view build_id() {
    std::string_view id;
    const auto visit = [](dl_phdr_info* object, std::size_t, void* result) {
        auto& found = *static_cast<std::string_view*>(result);
        for (int i = 0; i < object->dlpi_phnum && found.empty(); ++i) {
            const ElfW(Phdr)& segment = object->dlpi_phdr[i];
            if (segment.p_type != PT_NOTE) continue;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
            const auto* notes = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
            found = build_id_among({notes, segment.p_memsz});
        }
        return 1;  // The executable comes first.
    };
    dl_iterate_phdr(visit, &id);
    return id;
}

bool holds_configs(const fs::path& folder) {
    std::error_code ignored;
    return fs::exists(folder / "technology" / "unit.json", ignored);
}

}  // namespace

fs::path program_path() {
    return fs::read_symlink("/proc/self/exe");
}

const std::string& program_version() {
    static const std::string version = [] {
        std::string identity(build_id());
        if (identity.empty()) {
            identity = read_file(program_path(), std::numeric_limits<std::size_t>::max());
        }
        return fmt::format("{}+{}", GFSIM_VERSION,
                           Digest::of(identity).to_hex().substr(0, shown_identity_digits));
    }();
    return version;
}

fs::path shipped_configs() {
    if (const char* named = std::getenv("GFSIM_CONFIGS"); named != nullptr && *named != '\0') {
        if (holds_configs(named)) return named;
        throw BadInput(
            fmt::format("GFSIM_CONFIGS is {}, which has no technology/unit.json", quote(named)));
    }
    const fs::path bin = program_path().parent_path();
    for (const char* place : {"../share/gfsim", "../share/gfsim/configs", "../configs", "configs",
                              "../../configs", GFSIM_FALLBACK_CONFIGS}) {
        if (holds_configs(bin / place)) return (bin / place).lexically_normal();
    }
    throw std::runtime_error(fmt::format(
        "cannot find gfsim's configs folder near {}; name it in GFSIM_CONFIGS", bin.string()));
}

std::vector<std::string> shipped_names(std::string_view folder) {
    std::vector<std::string> names;
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(shipped_configs() / folder, ignored)) {
        if (file.extension() == ".json") names.push_back(file.stem());
    }
    std::ranges::sort(names);
    return names;
}

std::optional<fs::path> find_shipped(std::string_view folder, std::string_view name) {
    for (const std::string& known : shipped_names(folder)) {
        if (boost::iequals(known, trim(name)))
            return shipped_configs() / folder / (known + ".json");
    }
    return std::nullopt;
}

}  // namespace gfsim::explore

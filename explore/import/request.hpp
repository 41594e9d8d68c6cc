#pragma once

#include "explore/import/design_file.hpp"

namespace gfsim::explore {

/// What a user has said of a design that is to be imported.
struct ImportRequest {
    /// Throws BadInput for a value that can never be right. Keys that gfsim does not know are taken
    /// for parameters of the module.
    ImportRequest(Sources sources, const arch::Settings& keys);

    /// Also completes the file with the module's name and parameters.
    Module read();

    DesignFile file;
    std::optional<bool> is_reflected;

private:
    void take(const std::string& key, const std::string& text);
    bool is_port(const std::string& key) const;
};

}  // namespace gfsim::explore

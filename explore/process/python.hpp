#pragma once

#include <string>
#include <vector>

#include "explore/process/child.hpp"

// The only place where the program starts its Python package, for reports and for Dask.

namespace gfsim::explore {

/// Whether GFSIM_PYTHON is set, as the launcher and the pip package's command do.
bool has_python();

/// What to tell a user when it is not.
std::string why_no_python();

/// `$GFSIM_PYTHON -m gfsim ARGUMENTS`. Throws std::runtime_error unless has_python().
Launch python_launch(const std::vector<std::string>& arguments);

}  // namespace gfsim::explore

#include "base/spelling.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>
#include <string>

#include "base/text.hpp"

namespace gfsim {
namespace {

std::string bare_name(std::string_view text) {
    std::string name = boost::to_lower_copy(std::string(trim(text)));
    if (name.empty() || name[0] < 'a' || name[0] > 'z') return name;
    // The last three are the hyphens and the dash of typeset text.
    for (const char* separator : {" ", "_", "-", "\u2010", "\u2011", "\u2013"}) {
        boost::erase_all(name, separator);
    }
    return name;
}

}  // namespace

bool same_name(std::string_view left, std::string_view right) {
    return bare_name(left) == bare_name(right);
}

}  // namespace gfsim

#pragma once

#include <string>
#include <vector>

#include "explore/goals/goals.hpp"
#include "explore/io/json_output.hpp"

namespace gfsim::explore {

class JsonNode;

/// A design's figures from a paper or a data sheet. Reports draw it; it is on no front.
struct QuotedPoint {
    /// Its name, and whichever it has of source, technology, op and curve.
    NamedValues<std::string> texts;
    /// Result fields, parameters and metrics.
    NamedValues<double> figures;
};

/// The key `quoted` of an object: points, or entries whose `points` share the entry's other keys.
/// Throws BadInput.
std::vector<QuotedPoint> read_quoted(const JsonNode& object, const Goals& goals);

/// A flat object for each, which read_quoted() takes.
Json quoted_json(const std::vector<QuotedPoint>& points);

/// The keys whose values are text.
const std::vector<std::string>& quoted_text_keys();

}  // namespace gfsim::explore

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plateau {

struct Dimension {
    /// Empty where the shape only lists sizes.
    std::string name;
    double size = 0;
};

/// Reads "512x512x64", "512,512,64" or "m=512,n=512,k=64". Empty where `text` is none of these.
std::vector<Dimension> parseShape(std::string_view text);
/// "512x512x64".
std::string formatShape(const std::vector<double>& sizes);
/// Whether two spellings give the same sizes. Text that is no list of sizes must match exactly.
bool sameShape(std::string_view a, std::string_view b);

} // namespace plateau

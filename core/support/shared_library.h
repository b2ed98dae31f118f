#pragma once

#include "core/support/error.h"

#include <memory>
#include <vector>

namespace plateau {

class SharedLibrary {
public:
    /// Loads the first of `candidates` that loads. Throws Error with the loader's words on the first if none
    /// does. A `permanent` library is never unloaded, as drivers with threads of their own require.
    explicit SharedLibrary(const std::vector<std::string>& candidates, bool permanent = true);

    /// Null where the library lacks the function.
    template <typename Function>
    Function find(const char* name) const {
        return reinterpret_cast<Function>(address(name));
    }
    template <typename Function>
    Function require(const char* name) const {
        if (const auto function = find<Function>(name))
            return function;
        throw Error("{} has no function {}; it may be too old", path(), name);
    }
    /// The file that was loaded.
    std::string path() const;

private:
    void* address(const char* name) const;

    std::unique_ptr<void, int (*)(void*)> handle_;
};

} // namespace plateau

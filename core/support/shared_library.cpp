#include "core/support/shared_library.h"

#include <dlfcn.h>
#include <link.h>

namespace plateau {

SharedLibrary::SharedLibrary(const std::vector<std::string>& candidates, bool permanent)
    : handle_(nullptr, dlclose) {
    std::string problem;
    for (const auto& candidate : candidates) {
        handle_.reset(
            dlopen(candidate.c_str(), RTLD_LOCAL | (permanent ? RTLD_LAZY | RTLD_NODELETE : RTLD_NOW)));
        if (handle_)
            return;
        if (problem.empty())
            problem = dlerror();
    }
    throw Error("{}", problem);
}

std::string SharedLibrary::path() const {
    const link_map* map = nullptr;
    return dlinfo(handle_.get(), RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
}

void* SharedLibrary::address(const char* name) const {
    return dlsym(handle_.get(), name);
}

} // namespace plateau

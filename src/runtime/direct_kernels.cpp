#include "runtime/direct_kernels.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <fstream>
#include <map>
#include <mutex>

#include "builder/sealed_binary.h"
#include "foothill/launch_bridge.h"
#include "runtime/watching.h"
#include "support/finding.h"
#include "support/toolkit.h"

namespace foothill::runtime {
namespace {

struct Binary {
    std::string chip;
    std::string_view bytes;
    builder::KernelRecipe recipe;
    /// Null until it is loaded.
    const abi::DirectKernel* const* kernels = nullptr;
};

struct Binaries {
    std::mutex mutex;
    std::map<std::string, Binary> by_digest;
    std::string first_chip;
};

Binaries& binaries() {
    // Never destroyed: programs launch kernels from their own static destructors.
    static auto* const instance = new Binaries;
    return *instance;
}

void load(Binary& binary, const std::string& digest) {
    // The loader, and the debug information behind findings and gdb, need a file.
    const fs::path file = cache_root() / "direct" / digest;
    update_file(file, binary.bytes);
    binary.recipe = builder::read_kernel_recipe(file).value_or(builder::KernelRecipe{});
    const builder::RunnableKernel found = builder::runnable_kernel(file);
    const fs::path chosen = build_to_run(found, binary.recipe.op, found.may_use_pointers);
    if (void* library = ::dlopen(chosen.c_str(), RTLD_NOW | RTLD_LOCAL)) {
        binary.kernels = static_cast<const abi::DirectKernel* const*>(::dlsym(library, abi::kDirectKernelsSymbol));
    }
    if (binary.kernels == nullptr) {
        throw OperatorError(FindingKind::OperatorNotFoundOrShadowed,
                            fmt::format("cannot load the kernels of {}: {}", binary.recipe.op, ::dlerror()));
    }
}

bool is_being_debugged() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "TracerPid:") {
    }
    return status >> word && word != "0";
}

/// Until a binary is loaded, a debugger moves a breakpoint in its kernels to the next line of host code.
void load_early_for_debugger(Binary& binary, const std::string& digest) {
    static const bool debugged = is_being_debugged();
    try {
        if (debugged && binary.kernels == nullptr) load(binary, digest);
    } catch (const std::exception&) {
        // The first launch tries again, and has a caller to tell.
    }
}

}  // namespace

LoadedKernel load_direct_kernel(const std::string& digest, std::string_view identity) {
    const std::lock_guard lock(binaries().mutex);
    Binary& binary = binaries().by_digest.at(digest);
    if (binary.kernels == nullptr) load(binary, digest);
    const abi::DirectKernel* kernel = *binary.kernels;
    while (kernel != nullptr && kernel->identity != identity) kernel = kernel->next;
    return {kernel, chip::find_chip(binary.chip), binary.recipe};
}

const chip::Chip* chip_of_direct_kernels() {
    const std::lock_guard lock(binaries().mutex);
    return chip::lookup_chip(binaries().first_chip);
}

}  // namespace foothill::runtime

void foothillAddKernels(const char* digest, const char* chip, const void* binary, size_t bytes) {
    auto& all = foothill::runtime::binaries();
    const std::lock_guard lock(all.mutex);
    auto& added = all.by_digest[digest];
    added.chip = chip;
    added.bytes = {static_cast<const char*>(binary), bytes};
    if (all.first_chip.empty()) all.first_chip = chip;
    foothill::runtime::load_early_for_debugger(added, digest);
}

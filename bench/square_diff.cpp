#include "bench/square_diff.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <regex>

#include "acl/acl.h"
#include "simd/convert.h"
#include "support/process.h"
#include "testing/array.h"

namespace foothill::bench {
namespace {

void check(int status) {
    if (status != ACL_SUCCESS) throw std::runtime_error(aclGetRecentErrMsg());
}

void* install(const fs::path& scratch) {
    fs::copy(FOOTHILL_EXAMPLES "/square_diff", scratch, fs::copy_options::recursive);
    const std::string host = read_file(scratch / "op_host/square_diff.cpp");
    for (const auto& [file, name] : {std::pair{"local_scalars.cpp", "LocalScalars"},
                                     {"global_scalars.cpp", "GlobalScalars"},
                                     {"raw_pointers.cpp", "RawPointers"}}) {
        fs::copy(fs::path(FOOTHILL_EXAMPLES "/../bench/kernels") / file, scratch / "op_kernel" / file);
        write_file(scratch / "op_host" / file, std::regex_replace(host, std::regex("SquareDiff\\b"), name));
    }
    for (const char* folder : {"op_host", "op_kernel"}) {
        for (const fs::path& file : list_folder(fs::path(FOOTHILL_EXAMPLES "/../ops/MatmulCustom") / folder)) {
            if (file.extension() != ".txt") fs::copy(file, scratch / folder);
        }
    }
    run_or_throw({{"foothill", "build", scratch.string()}});
    for (const fs::path& file : list_folder(scratch / "build_out")) {
        if (file.extension() == ".run") run_or_throw({{file.string(), "--install-path=" + scratch.string()}});
    }
    ::setenv("ASCEND_CUSTOM_OPP_PATH", (scratch / "vendors/customize").c_str(), 1);
    void* library = ::dlopen((scratch / "vendors/customize/op_api/lib/libcust_opapi.so").c_str(), RTLD_NOW);
    if (library == nullptr) throw std::runtime_error(::dlerror());
    check(aclrtSetDevice(0));
    return library;
}

}  // namespace

DeviceTensor::DeviceTensor(DType type, const std::vector<std::int64_t>& shape)
    : type(type), elements(std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies())) {
    check(aclrtMalloc(&data, bytes_of(type, elements), ACL_MEM_MALLOC_HUGE_FIRST));
    handle = aclCreateTensor(shape.data(), shape.size(), static_cast<aclDataType>(type), nullptr, 0, ACL_FORMAT_ND,
                             shape.data(), shape.size(), data);
}

DeviceTensor::~DeviceTensor() {
    aclDestroyTensor(handle);
    aclrtFree(data);
}

void Operands::fill() const {
    std::uint64_t seed = 0;
    for (const DeviceTensor* tensor : {&x, &y, &z}) {
        // A small pattern is repeated, so that no host copy counts against the memory figure.
        const std::string pattern = testing::random_array(x.type, {1 << 16}, ++seed).bytes;
        for (std::size_t at = 0; at < bytes_of(x.type, x.elements); at += pattern.size()) {
            check(aclrtMemcpy(static_cast<char*>(tensor->data) + at, pattern.size(), pattern.data(), pattern.size(),
                              ACL_MEMCPY_HOST_TO_DEVICE));
        }
    }
}

void Operands::verify() const {
    const double tolerance = x.type == DType::Half ? 2e-3 : 1e-6;
    for (std::int64_t index = x.elements - 1; index >= 0; index -= 997) {
        const simd::Exact a = simd::load_element(x.type, x.data, index);
        const simd::Exact b = simd::load_element(x.type, y.data, index);
        if (!(std::abs(simd::load_element(x.type, z.data, index) - (a + b) * (a - b)) < tolerance))
            throw std::runtime_error(fmt::format("element {} of the result is wrong", index));
        simd::store_element(x.type, z.data, index, NAN);
    }
}

InstalledOperator::InstalledOperator(const fs::path& scratch, const std::string& name) {
    static void* const library = install(scratch);
    prepare_ = ::dlsym(library, ("aclnn" + name + "GetWorkspaceSize").c_str());
    launch_ = reinterpret_cast<decltype(launch_)>(::dlsym(library, ("aclnn" + name).c_str()));
}

template <typename... Arguments>
void InstalledOperator::call_with(Arguments... arguments) const {
    std::uint64_t workspace_bytes = 0;
    aclOpExecutor* executor = nullptr;
    check(reinterpret_cast<aclnnStatus (*)(Arguments..., std::uint64_t*, aclOpExecutor**)>(prepare_)(
        arguments..., &workspace_bytes, &executor));
    std::optional<DeviceTensor> workspace;
    if (workspace_bytes > 0) workspace.emplace(DType::UInt8, std::vector{static_cast<std::int64_t>(workspace_bytes)});
    check(launch_(workspace ? workspace->data : nullptr, workspace_bytes, executor, nullptr));
    check(aclrtSynchronizeStream(nullptr));
}

void InstalledOperator::call(const Operands& operands, std::int64_t tile) const {
    call_with(operands.x.handle, operands.y.handle, tile, operands.z.handle);
}

void InstalledOperator::call(const Operands& operands) const {
    call_with(operands.x.handle, operands.y.handle, operands.z.handle);
}

}  // namespace foothill::bench

// The operators that are timed, installed and called through aclnn.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "aclnn/acl_meta.h"
#include "foothill/data_type.h"
#include "support/files.h"

namespace foothill::bench {

constexpr std::int64_t kElements = std::int64_t{1} << 25;

class DeviceTensor {
public:
    /// Its memory is left as it comes.
    DeviceTensor(DType type, const std::vector<std::int64_t>& shape);
    ~DeviceTensor();
    DeviceTensor(const DeviceTensor&) = delete;
    DeviceTensor& operator=(const DeviceTensor&) = delete;

    DType type;
    std::int64_t elements;
    void* data = nullptr;
    aclTensor* handle = nullptr;
};

/// z = (x+y)*(x-y)
struct Operands {
    explicit Operands(DType type, const std::vector<std::int64_t>& shape = {kElements})
        : x(type, shape), y(type, shape), z(type, shape) {}

    void fill() const;
    /// Checks a sample of z, and then spoils it, so that a contender which does nothing cannot win.
    void verify() const;
    [[nodiscard]] double bytes() const { return 3.0 * static_cast<double>(bytes_of(x.type, x.elements)); }

    DeviceTensor x;
    DeviceTensor y;
    DeviceTensor z;
};

class InstalledOperator {
public:
    /// `name` is SquareDiff, MatmulCustom, or that of a file in bench/kernels. The first one builds and installs them
    /// all.
    InstalledOperator(const fs::path& scratch, const std::string& name);

    void call(const Operands& operands, std::int64_t tile) const;
    void call(const Operands& operands) const;

private:
    template <typename... Arguments>
    void call_with(Arguments... arguments) const;

    void* prepare_;
    aclnnStatus (*launch_)(void*, std::uint64_t, aclOpExecutor*, aclrtStream);
};

}  // namespace foothill::bench

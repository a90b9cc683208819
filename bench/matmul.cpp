// The library's matmul operator beside OpenBLAS.
#include <dlfcn.h>
#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "bench/bench.h"
#include "bench/square_diff.h"
#include "chip/type_names.h"
#include "runtime/settings.h"
#include "simd/convert.h"
#include "simd/simd.h"

namespace foothill::bench {
namespace {

constexpr int kSide = 2048;

class OpenBlas {
public:
    OpenBlas() {
        // An OpenBLAS that does not know the CPU falls back to a slow kernel, which would flatter us. Its threads would
        // also spin through our turn.
#ifdef __x86_64__
        if (__builtin_cpu_supports("avx2"))
            ::setenv("OPENBLAS_CORETYPE", __builtin_cpu_supports("avx512vl") ? "SkylakeX" : "Haswell", 0);
#endif
        ::setenv("OPENBLAS_THREAD_TIMEOUT", "16", 0);
        library_ = ::dlopen("libopenblas.so.0", RTLD_NOW);
        if (library_ == nullptr) throw std::runtime_error(::dlerror());
        function<void(int)>("openblas_set_num_threads")(static_cast<int>(runtime::settings().threads));
    }

    [[nodiscard]] const char* kernel() const { return function<const char*()>("openblas_get_corename")(); }

    void multiply(const float* a, const float* b, float* c) const {
        constexpr int kRowMajor = 101;
        constexpr int kAsItIs = 111;
        function<void(int, int, int, int, int, int, float, const float*, int, const float*, int, float, float*, int)>(
            "cblas_sgemm")(kRowMajor, kAsItIs, kAsItIs, kSide, kSide, kSide, 1, a, kSide, b, kSide, 0, c, kSide);
    }

private:
    template <typename Function>
    Function* function(const char* name) const {
        return reinterpret_cast<Function*>(::dlsym(library_, name));
    }

    void* library_;
};

void compare_products(const InstalledOperator& op, const OpenBlas& blas, DType type) {
    const Operands operands(type, {kSide, kSide});
    operands.fill();
    const Operands floats(DType::Float, {kSide, kSide});
    for (std::int64_t index = 0; index < floats.x.elements; ++index) {
        simd::store_element(DType::Float, floats.x.data, index, simd::load_element(type, operands.x.data, index));
        simd::store_element(DType::Float, floats.y.data, index, simd::load_element(type, operands.y.data, index));
    }
    const auto data = [](const DeviceTensor& tensor) { return static_cast<float*>(tensor.data); };
    const std::vector<double> times = best_times(
        15, {[&] { op.call(operands); }, [&] { blas.multiply(data(floats.x), data(floats.y), data(floats.z)); }});
    for (std::int64_t index = 0; index < floats.z.elements; ++index) {
        const float expected = data(floats.z)[index];
        if (!(std::abs(simd::load_element(type, operands.z.data, index) - expected) < 1e-3 * (1 + std::abs(expected))))
            throw std::runtime_error(fmt::format("element {} of the product is wrong", index));
    }
    print_ratio(chip::name_of(type), times[0], times[1], 1.5);
}

}  // namespace

void bench_matmul(const fs::path& scratch) {
    const InstalledOperator op(scratch, "MatmulCustom");
    const OpenBlas blas;
    runtime::settings().level = check::Level::Fast;
    fmt::print(
        "MatmulCustom through aclnn: {}^3, level fast, {} threads, {}.\nThe reference is OpenBLAS's sgemm, with its {} "
        "kernel.\n",
        kSide, runtime::settings().threads, simd::runnable_targets().front().name, blas.kernel());
    for (const DType type : {DType::Float, DType::Half}) compare_products(op, blas, type);
}

}  // namespace foothill::bench

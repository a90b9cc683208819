// Which API takes which types on which chip. Kernels read this while they compile, and the library at run time.
#pragma once

#include <cstdint>

#include "foothill/cube_apis.h"
#include "foothill/data_type.h"
#include "foothill/high_level_apis.h"
#include "foothill/system_apis.h"

namespace foothill {

/// A column of the tables below. Chips of one architecture have the same instructions.
enum class Architecture : std::uint8_t { Dav1001, Dav2002, Dav2201, Dav3002 };

constexpr unsigned kArchitectureCount = 4;

using TypeSet = std::uint64_t;

constexpr TypeSet set_of(DType type) { return TypeSet{1} << static_cast<unsigned>(type); }

namespace type_sets {
constexpr TypeSet None = 0;
constexpr TypeSet F16 = set_of(DType::Half);
constexpr TypeSet BF16 = set_of(DType::BFloat16);
constexpr TypeSet F32 = set_of(DType::Float);
constexpr TypeSet I4 = set_of(DType::Int4);
constexpr TypeSet I8 = set_of(DType::Int8);
constexpr TypeSet I16 = set_of(DType::Int16);
constexpr TypeSet U16 = set_of(DType::UInt16);
constexpr TypeSet I32 = set_of(DType::Int32);
constexpr TypeSet U32 = set_of(DType::UInt32);
constexpr TypeSet F64 = set_of(DType::Double);
constexpr TypeSet Octets = set_of(DType::Int8) | set_of(DType::UInt8);
constexpr TypeSet Bytes = Octets | set_of(DType::Bool);
constexpr TypeSet Wide = set_of(DType::Int64) | set_of(DType::UInt64) | F64;
constexpr TypeSet Shorts = I16 | U16;
constexpr TypeSet Integers = Shorts | I32 | U32;
constexpr TypeSet AllIntegers = Octets | Integers | (Wide & ~F64);
constexpr TypeSet Real = F16 | F32;
constexpr TypeSet Signed = Real | I16 | I32;
constexpr TypeSet Words = Signed | U16 | U32;
constexpr TypeSet Narrow = Words | BF16 | Octets;
constexpr TypeSet Fractal = Narrow & ~Shorts;
constexpr TypeSet Factors = Real | BF16 | I8;
constexpr TypeSet Atomic = Signed | BF16 | I8;
constexpr TypeSet Any = Words | BF16 | Bytes | Wide;
/// For an API that has no element type.
constexpr TypeSet Has = set_of(DType::Undefined);
}  // namespace type_sets

// clang-format off
#define FOOTHILL_BASIC_APIS(ROW) \
    /*                            910                    310P              910B, 910_93    310B */ \
    ROW(Add,                      Real | I32,            Signed,           Signed,         Signed) \
    ROW(Sub,                      Real | I32,            Signed,           Signed,         Signed) \
    ROW(Mul,                      Real | I32,            Signed,           Signed,         Signed) \
    ROW(Div,                      Real,                  Real,             Real,           Real) \
    ROW(Max,                      Real | I32,            Signed,           Signed,         Signed) \
    ROW(Min,                      Real | I32,            Signed,           Signed,         Signed) \
    ROW(Adds,                     Real,                  Signed,           Signed,         Signed) \
    ROW(Muls,                     Real,                  Signed,           Signed,         Signed) \
    ROW(Maxs,                     None,                  Signed,           Signed,         Signed) \
    ROW(Mins,                     None,                  Signed,           Signed,         Signed) \
    ROW(LeakyRelu,                None,                  Real,             Real,           Real) \
    ROW(Exp,                      Real,                  Real,             Real,           Real) \
    ROW(Ln,                       Real,                  Real,             Real,           Real) \
    ROW(Abs,                      Real,                  Real,             Real,           Signed) \
    ROW(Reciprocal,               Real,                  Real,             Real,           Real) \
    ROW(Sqrt,                     Real,                  Real,             Real,           Real) \
    ROW(Rsqrt,                    Real,                  Real,             Real,           Real) \
    ROW(Relu,                     F16,                   Real | I32,       Real | I32,     Real | I32) \
    ROW(And,                      Shorts,                Shorts,           Shorts,         Shorts) \
    ROW(Or,                       Shorts,                Shorts,           Shorts,         Shorts) \
    ROW(Not,                      Shorts,                Shorts,           Shorts,         Shorts) \
    ROW(ShiftLeft,                None,                  None,             Integers,       Integers) \
    ROW(Duplicate,                Words | BF16,          Words | BF16,     Words | BF16,   Words | BF16) \
    ROW(ShiftRight,               None,                  None,             Integers,       Integers) \
    ROW(Cast,                     Has,                   Has,              Has,            Has) \
    ROW(AddRelu,                  None,                  Real | I16,       Real | I16,     Real) \
    ROW(SubRelu,                  None,                  Real | I16,       Real | I16,     Real) \
    ROW(Axpy,                     Real,                  Real,             Real,           Real) \
    ROW(Axpy_ToFloat,             F16,                   F16,              F16,            F16) \
    ROW(MulAddDst,                None,                  Real,             Real,           Words) \
    ROW(MulAddDst_ToFloat,        None,                  F16,              F16,            None) \
    ROW(FusedMulAdd,              None,                  Real,             Real,           Real) \
    ROW(MulAddRelu,               None,                  Real,             Real,           Real) \
    ROW(MulCast,                  None,                  F16,              F16,            F16) \
    ROW(AddReluCast,              None,                  Real | I16,       Real | I16,     Real) \
    ROW(SubReluCast,              None,                  Real | I16,       Real | I16,     Real) \
    ROW(AddDeqRelu,               None,                  I32,              I32,            None) \
    ROW(CastDequant,              None,                  I16,              I16 | I32,      None) \
    ROW(BilinearInterpolation,    None,                  F16,              F16,            None) \
    ROW(Compare,                  Real,                  Real,             Real | I32,     Real) \
    ROW(Compare_ToRegister,       None,                  Real,             Real,           None) \
    ROW(Compares,                 None,                  Real,             Real | I32,     Words) \
    ROW(GetCmpMask,               None,                  Has,              Has,            None) \
    ROW(SetCmpMask,               None,                  Has,              Has,            None) \
    ROW(Select,                   Real,                  Real,             Real,           Real) \
    ROW(Select_Scalar,            None,                  Real,             Real,           Real) \
    ROW(ReduceSum,                F16,                   Real,             Real,           Real) \
    ROW(ReduceMax,                F16,                   Real,             Real,           Real) \
    ROW(ReduceMin,                F16,                   Real,             Real,           Real) \
    ROW(WholeReduceSum,           F16,                   Real,             Real,           Real) \
    ROW(WholeReduceMax,           F16,                   Real,             Real,           Real) \
    ROW(WholeReduceMin,           F16,                   Real,             Real,           Real) \
    ROW(BlockReduceSum,           F16,                   Real,             Real,           Real) \
    ROW(BlockReduceMax,           F16,                   Real,             Real,           Real) \
    ROW(BlockReduceMin,           F16,                   Real,             Real,           Real) \
    ROW(PairReduceSum,            F16,                   Real,             Real,           Real) \
    ROW(GetAccVal,                None,                  None,             Real,           None) \
    ROW(GetReduceMaxMinCount,     None,                  Real,             Real,           None) \
    ROW(CreateVecIndex,           None,                  Signed,           Signed,         Signed) \
    ROW(Copy,                     None,                  None,             Words | BF16,   Words | BF16) \
    ROW(Brcb,                     None,                  Words,            Words | BF16,   None) \
    ROW(VectorPadding,            None,                  Words,            None,           None) \
    ROW(Gather,                   None,                  Words,            Words | BF16,   Words | Octets) \
    ROW(Gatherb,                  None,                  None,             U16 | U32,      Any & ~F64) \
    ROW(GatherMask,               None,                  Words,            Words | BF16,   Words) \
    ROW(Scatter,                  None,                  Real | U16 | U32, None,           Words | Octets) \
    ROW(Transpose,                Shorts | F16,          Shorts | F16,     Shorts | F16,   Shorts | F16) \
    ROW(Transpose_Nchw,           None,                  Words | Octets,   Words | Octets, U16) \
    ROW(TransDataTo5HD,           Shorts | F16 | Octets, Words | Octets,   Words | Octets, Words | Octets) \
    ROW(Sort32,                   None,                  None,             Real,           Real) \
    ROW(MrgSort,                  None,                  None,             Real,           Real) \
    ROW(MrgSort4,                 F16,                   Real,             None,           None) \
    ROW(RpSort16,                 F16,                   Real,             None,           None) \
    ROW(ProposalConcat,           F16,                   Real,             None,           None) \
    ROW(ProposalExtract,          F16,                   Real,             None,           None) \
    ROW(DataCopy,                 Any & ~BF16,           Any & ~BF16,      Any,            Any) \
    ROW(DataCopy_Nd2Nz,           None,                  Words | Octets,   Narrow,         None) \
    ROW(DataCopy_Nz2Nd,           None,                  Words,            Words | BF16,   None) \
    ROW(DataCopy_Slice,           None,                  Words | Octets,   Narrow,         Words | Octets) \
    ROW(DataCopyPad,              None,                  None,             Any,            Any & ~Wide) \
    ROW(GetValue,                 Any,                   Any,              Any,            Any) \
    ROW(SetValue,                 Any,                   Any,              Any,            Any) \
    ROW(Pointer,                  Any,                   Any,              Any,            Any) \
    ROW(ReadGmByPassDCache,       None,                  None,             AllIntegers,    None) \
    ROW(WriteGmByPassDCache,      None,                  None,             AllIntegers,    None) \
    ROW(DumpTensor,               Any,                   Any,              Any,            Any)

#define FOOTHILL_CONTROL_APIS(ROW) \
    /*                            910                    310P              910B, 910_93    310B */ \
    ROW(SetFlag,                  Has,                   Has,              Has,            Has) \
    ROW(WaitFlag,                 Has,                   Has,              Has,            Has) \
    ROW(PipeBarrier,              Has,                   Has,              Has,            Has) \
    ROW(DataSyncBarrier,          None,                  None,             Has,            Has) \
    ROW(DataCacheCleanAndInvalid, None,                  Has,              Has,            Has) \
    ROW(SyncAll,                  None,                  None,             Has,            None) \
    ROW(SyncAll_Software,         Has,                   Has,              Has,            None) \
    ROW(CrossCoreSetFlag,         None,                  None,             Has,            None) \
    ROW(CrossCoreWaitFlag,        None,                  None,             Has,            None) \
    ROW(IBSet,                    Has,                   Has,              Has,            None) \
    ROW(IBWait,                   Has,                   Has,              Has,            None) \
    ROW(NotifyNextBlock,          None,                  Has,              Has,            None) \
    ROW(WaitPreBlock,             None,                  Has,              Has,            None) \
    ROW(SetAtomicAdd,             F32,                   Real | I16,       Atomic,         Signed) \
    ROW(SetAtomicMax,             None,                  None,             Atomic,         None) \
    ROW(SetAtomicMin,             None,                  None,             Atomic,         None) \
    ROW(SetAtomicType,            None,                  Real | I16,       Atomic,         Signed) \
    ROW(SetPadValue,              None,                  None,             Any,            None) \
    ROW(SetSaturationFlag,        None,                  None,             Has,            None) \
    ROW(InitBufPool,              Has,                   Has,              Has,            None) \
    ROW(InitBuffer,               Has,                   Has,              Has,            Has) \
    ROW(AllocTensor,              Has,                   Has,              Has,            Has) \
    ROW(EnQue,                    Has,                   Has,              Has,            Has) \
    ROW(DeQue,                    Has,                   Has,              Has,            Has) \
    ROW(FreeAllEvent,             Has,                   Has,              Has,            Has) \
    ROW(FreeTensor,               Has,                   Has,              Has,            Has)
// clang-format on

/// A row is an API and the opcode of its instructions. `Name_Form` is one form of the API `Name`. Where
/// source and destination differ, the row lists the source's types.
#define FOOTHILL_API_TABLE(ROW) \
    FOOTHILL_BASIC_APIS(ROW)    \
    FOOTHILL_CUBE_APIS(ROW) FOOTHILL_HIGH_LEVEL_APIS(ROW) FOOTHILL_CONTROL_APIS(ROW) FOOTHILL_SYSTEM_APIS(ROW)

enum class Api : std::uint16_t {
#define FOOTHILL_ROW(name, ...) name,
    FOOTHILL_API_TABLE(FOOTHILL_ROW)
#undef FOOTHILL_ROW
};

struct ApiRow {
    const char* name;
    TypeSet types[kArchitectureCount];
};

namespace type_sets {
inline constexpr ApiRow kApis[] = {
#define FOOTHILL_ROW(name, ...) {#name, {__VA_ARGS__}},
    FOOTHILL_API_TABLE(FOOTHILL_ROW)
#undef FOOTHILL_ROW
};
}  // namespace type_sets
using type_sets::kApis;

constexpr bool supports(Architecture architecture, Api api, DType type) {
    return (kApis[static_cast<unsigned>(api)].types[static_cast<unsigned>(architecture)] & set_of(type)) != 0;
}

using RoundingSet = std::uint8_t;

constexpr RoundingSet set_of(Rounding mode) { return static_cast<RoundingSet>(1U << static_cast<unsigned>(mode)); }

struct CastRow {
    DType from;
    DType to;
    RoundingSet modes[kArchitectureCount];
};

namespace rounding_sets {
constexpr RoundingSet None = set_of(Rounding::None);
constexpr RoundingSet Rint = set_of(Rounding::NearestEven);
constexpr RoundingSet Odd = set_of(Rounding::Odd);
constexpr RoundingSet Four =
    set_of(Rounding::Floor) | set_of(Rounding::Ceil) | set_of(Rounding::NearestAway) | set_of(Rounding::Trunc);
constexpr RoundingSet Five = Four | Rint;
constexpr RoundingSet Six = Five | None;
constexpr RoundingSet All = Six | Odd;

// clang-format off
inline constexpr CastRow kCasts[] = {
    //                                  910          310P         910B  310B
    {DType::Int4,     DType::Half,     {0,           0,           None, 0}},
    {DType::Int8,     DType::Half,     {None,        None,        None, None}},
    {DType::UInt8,    DType::Half,     {None,        None,        None, None}},
    {DType::Int16,    DType::Half,     {None,        None,        Six,  Six}},
    {DType::Int16,    DType::Float,    {0,           0,           None, None}},
    {DType::Half,     DType::Int4,     {0,           None,        Six,  0}},
    {DType::Half,     DType::Int8,     {Four | None, Four | None, Six,  Six}},
    {DType::Half,     DType::UInt8,    {Four | None, Four | None, Six,  Six}},
    {DType::Half,     DType::Int16,    {0,           Rint,        Five, Five}},
    {DType::Half,     DType::Int32,    {Five,        Five,        Five, Five}},
    {DType::Half,     DType::Float,    {None,        None,        None, None}},
    {DType::BFloat16, DType::Int32,    {0,           0,           Five, Five}},
    {DType::BFloat16, DType::Float,    {0,           0,           None, None}},
    {DType::Int32,    DType::Int16,    {0,           None,        None, None}},
    {DType::Int32,    DType::Half,     {0,           All,         All,  None}},
    {DType::Int32,    DType::Float,    {None,        None,        Six,  Six}},
    {DType::Int32,    DType::Int64,    {0,           0,           None, None}},
    {DType::Float,    DType::Int16,    {0,           0,           Five, Five}},
    {DType::Float,    DType::Half,     {None | Odd,  None | Odd,  All,  All}},
    {DType::Float,    DType::BFloat16, {0,           0,           Five, Five}},
    {DType::Float,    DType::Int32,    {Five,        Five,        Five, Five}},
    {DType::Float,    DType::Float,    {0,           0,           Five, Five}},
    {DType::Float,    DType::Int64,    {0,           0,           Five, Five}},
    {DType::Int64,    DType::Int32,    {0,           0,           None, None}},
    {DType::Int64,    DType::Float,    {0,           0,           Five, Five}},
};
// clang-format on
}  // namespace rounding_sets
using rounding_sets::kCasts;

/// The modes in which the architecture converts between the two types: none if it cannot.
constexpr RoundingSet cast_modes(Architecture architecture, DType from, DType to) {
    for (const CastRow& row : kCasts) {
        if (row.from == from && row.to == to) return row.modes[static_cast<unsigned>(architecture)];
    }
    return 0;
}

}  // namespace foothill

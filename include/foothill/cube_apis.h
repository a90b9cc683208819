// The rows of the table in api_support.h for the cube. A row lists the types of the source, or of the left matrix.
#pragma once

// clang-format off
#define FOOTHILL_CUBE_APIS(ROW) \
    /*                         910                    310P                        910B, 910_93            310B */ \
    ROW(LoadData,              Shorts | F16 | Octets, Shorts | F16 | Octets | I4, Narrow | I4,            Narrow) \
    ROW(LoadData_3DV1,         F16 | Octets,          F16 | Octets,               None,                   None) \
    ROW(LoadData_3DV2,         None,                  F16 | Octets | I4,          Fractal | I4,           Fractal | I4) \
    ROW(LoadDataWithTranspose, None,                  None,                       Fractal | I4,           Fractal | I4) \
    ROW(InitConstValue,        F16,                   Shorts | F16,               Words | BF16,           Words | BF16) \
    ROW(Mmad,                  F16 | Octets,          F16 | Octets | I4,          Factors | I4,           Factors | I4) \
    ROW(Mmad_Bias,             None,                  None,                       Factors,                Factors) \
    ROW(Fixpipe,               None,                  None,                       F32 | I32,              F32 | I32) \
    ROW(DataCopy_Enhanced,     Real | I32 | U32,      Real | I32 | U32,           None,                   None) \
    ROW(DataCopy_Bias,         None,                  None,                       Real | I32,             Real | I32) \
    ROW(BroadCastVecToMM,      None,                  Real | I32,                 None,                   None) \
    ROW(Matmul,                None,                  F16 | I8,                   Factors | I4,           Factors)
// clang-format on

//! The verifier finds each kind of damage to a compiled script.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::*;

/// Damages top-level code of ten registers and three instructions, whose first string is an index.
fn defect(damage: impl FnOnce(&mut Function)) -> Defect {
    let mut script = hidden_class_compiler::compile("a; b; c").unwrap();
    script.strings[0] = [u16::from(b'7')].into();
    script.functions[0].registers = 10;
    script.functions[0].code = vec![ReturnUndefined {}; 3];
    script.functions[0].positions = vec![0; 3];
    script.verify().unwrap();
    damage(&mut script.functions[0]);
    assert!(!script.to_string().is_empty());
    match script.verify().unwrap_err() {
        VerifyError::Script(defect)
        | VerifyError::Function(_, defect)
        | VerifyError::Instruction(_, _, defect) => defect,
    }
}

#[test]
fn bad_instructions() {
    let (dst, last, site) = (Register(2), Register(9), LoadSite(Name(1)));
    for (instruction, expected) in [
        (Move { dst, src: Register(10) }, Defect::Register),
        (GetMethod { dst: last, object: dst, site }, Defect::Register),
        (NewArray { dst, first: last, count: 2 }, Defect::Register),
        (ForInStart { state: Register(8), src: dst }, Defect::Register),
        (Call { dst, window: Window(5), count: 0, site: CallSite }, Defect::Window),
        (Call { dst, window: Window(6), count: 3, site: CallSite }, Defect::Window),
        (Jump { target: Label(3) }, Defect::Label),
        (LoadConstant { dst, value: Constant::String(Name(99)) }, Defect::Name),
        (GetField { dst, object: dst, site: LoadSite(Name(0)) }, Defect::IndexName),
        (NewObject { dst, first: dst, site: LiteralSite(NameList(0)) }, Defect::NameList),
        (NewClosure { dst, scope: dst, function: FunctionIndex(0) }, Defect::FunctionIndex),
        (JumpIfSame { src: dst, target: Label(0), value: Constant::Number(1.0) }, Defect::Constant),
        (Construct { window: Window(6), count: 0, site: CallSite }, Defect::Construct),
        (FinishConstruct { dst, window: Window(6) }, Defect::Construct),
        (NewArguments { dst, callee: true }, Defect::NewArguments),
        (NewRest { dst }, Defect::NewArguments),
        (Concat { dst, first: last, count: 2 }, Defect::Register),
        (NewRestObject { dst, src: dst, first: last, count: 2 }, Defect::Register),
        (IterateStart { state: Register(7), src: dst, shortcuts: true }, Defect::Register),
        (IterateClose { state: Register(7) }, Defect::Register),
        (IterateNext { dst, state: dst, target: Label(0) }, Defect::Iterate),
        (ConstructWith { window: Window(6), list: dst }, Defect::Construct),
        (CallWith { dst, window: Window(9), list: dst }, Defect::Window),
        (GetTemplate { dst, template: TemplateIndex(0) }, Defect::Template),
        (PrepareEval { callee: dst, source: dst, scope: dst, site: EvalSite(0) }, Defect::Environment),
        (GetPrivate { dst, object: dst, key: dst, site: PrivateSite(Name(99)) }, Defect::Name),
        (NewRegExp { dst, site: RegExpSite { pattern: Name(1), flags: Name(99) } }, Defect::Name),
        (Scrub { first: 11 }, Defect::Register),
        (NewCoroutine { dst }, Defect::Coroutine),
        (Yield { coroutine: dst, src: dst, resumed: dst }, Defect::Coroutine),
        (Await { coroutine: dst, src: dst, resumed: dst }, Defect::Coroutine),
    ] {
        assert_eq!(defect(|function| function.code[1] = instruction), expected, "{instruction:?}");
    }
}

#[test]
fn bad_literals() {
    for (keys, expected) in
        [([1, 1], Defect::LiteralKeys), ([1, 0], Defect::IndexName), ([1, 2], Defect::Register)]
    {
        let found = defect(|function| {
            function.name_lists.push(keys.map(Name).into());
            function.code[1] =
                NewObject { dst: Register(2), first: Register(9), site: LiteralSite(NameList(0)) };
        });
        assert_eq!(found, expected);
    }
}

#[test]
fn bad_metadata() {
    let handler = Handler { start: Label(0), end: Label(4), target: Label(1), exception: Register(2) };
    assert_eq!(defect(|function| function.handlers.push(handler)), Defect::Handler);
    assert_eq!(defect(|function| function.code[2] = CoerceThis {}), Defect::RunsOffEnd);
    assert_eq!(defect(|function| function.positions.clear()), Defect::Positions);
    assert_eq!(defect(|function| function.parameters = 9), Defect::Register);
    assert_eq!(defect(|function| function.kind = FunctionKind::Method), Defect::TopLevel);
}

#[test]
fn a_resumable_function_must_scrub_after_calls_and_exceptions() {
    let script = hidden_class_compiler::compile("function* g() { try { f() } catch { yield } }").unwrap();
    script.verify().unwrap();
    let code = &script.functions[1].code;
    let scrubs: Vec<_> = (1..code.len()).filter(|&at| matches!(code[at], Scrub { .. })).collect();
    assert_eq!(scrubs.len(), 2);
    for at in scrubs {
        let mut damaged = script.clone();
        damaged.functions[1].code[at] = CoerceThis {};
        assert!(matches!(
            damaged.verify(),
            Err(VerifyError::Function(1, Defect::Scrub) | VerifyError::Instruction(1, _, Defect::Scrub))
        ));
    }
}

#[test]
fn bad_environments() {
    let script = hidden_class_compiler::compile("function f(a) { eval(a) }").unwrap();
    script.verify().unwrap();
    let damages: [fn(&mut Script); 4] = [
        |script| script.evals[0].environment = 9,
        |script| script.evals[0].implicit[0] = Some((1, 99)),
        |script| script.environments[1].parent = Some(1),
        |script| script.environments[1].object = Some(99),
    ];
    for damage in damages {
        let mut damaged = script.clone();
        damage(&mut damaged);
        assert_eq!(damaged.verify(), Err(VerifyError::Script(Defect::Environment)));
    }
}

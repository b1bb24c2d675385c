from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from accounts.forms.fields import NameField
from accounts.models import User


class LoginForm(forms.Form):
    """The new login of someone who accepts an invitation."""

    name = NameField(label="Your name", widget=forms.TextInput({"autocomplete": "name"}))
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "username"}))
    password = forms.CharField(
        label="Choose a password",
        help_text="At least 10 characters.",
        strip=False,
        max_length=1000,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if User.objects.filter(email=email).exists():
            raise forms.ValidationError("This address already has a login.")
        return email

    def new_user(self) -> User:
        user = User(name=self.cleaned_data["name"], email=self.cleaned_data["email"])
        user.set_password(self.cleaned_data["password"])
        return user


class NameForm(forms.Form):
    name = NameField(label="Your name", widget=forms.TextInput({"autocomplete": "name"}))


class NewEmailForm(forms.Form):
    email = forms.EmailField(
        label="New email address", max_length=254, widget=forms.EmailInput({"autocomplete": "email"})
    )

    def __init__(self, data: Any, *, current: str) -> None:
        super().__init__(data)
        self.current = current

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if email == self.current:
            raise forms.ValidationError("That is your address already.")
        return email
